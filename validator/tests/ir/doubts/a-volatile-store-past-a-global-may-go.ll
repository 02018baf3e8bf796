; A volatile store past a global may go.

@g = global i8 0

define void @src() {
  store volatile i8 0, ptr getelementptr (i8, ptr @g, i64 1)
  ret void
}

; EXPECT: unknown volatile-out-of-bounds
define void @tgt() {
  ret void
}
