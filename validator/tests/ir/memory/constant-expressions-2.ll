; Constant expressions.

@g = global i32 0, align 4

; EXPECT: correct
define i8 @src() {
  %r = and i8 ptrtoint (ptr @g to i8), 7
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  %r = and i8 ptrtoint (ptr @g to i8), 4
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2() {
  ret i8 0
}
