; Only constants keep their initializers.

@g = internal global [2 x i8] [i8 4, i8 5]

; EXPECT: correct
define i8 @src() {
  %r = load i8, ptr getelementptr (i8, ptr @g, i64 1)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt() {
  ret i8 5
}
