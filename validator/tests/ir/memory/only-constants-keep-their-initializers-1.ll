; Only constants keep their initializers.

@g = constant [2 x i8] [i8 4, i8 5]

; EXPECT: correct
define i8 @src() {
  %r = load i8, ptr getelementptr (i8, ptr @g, i64 1)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  ret i8 5
}

; EXPECT: incorrect
define i8 @tgt2() {
  ret i8 4
}

; EXPECT: incorrect ub
define i8 @tgt3() {
  store i8 4, ptr @g
  ret i8 5
}
