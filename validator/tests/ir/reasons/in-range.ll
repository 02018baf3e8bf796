; What inrange promises is not checked.

@g = global [4 x i8] zeroinitializer

define ptr @src() {
  ret ptr getelementptr (i8, ptr @g, i64 1)
}

; EXPECT: unknown in-range
define ptr @tgt() {
  ret ptr getelementptr inrange(0, 1) (i8, ptr @g, i64 1)
}
