; Constant expressions.

; EXPECT: correct
define i64 @src() {
  ret i64 ptrtoint (ptr getelementptr ({i8, i32}, ptr null, i32 1) to i64)
}

; EXPECT: correct
define i64 @tgt1() {
  ret i64 8
}

; EXPECT: incorrect
define i64 @tgt2() {
  ret i64 5
}
