; A volatile store past a stack slot is UB.

define void @src1() {
  %a = alloca i8
  %p = getelementptr i8, ptr %a, i64 1
  store volatile i8 0, ptr %p
  ret void
}

; EXPECT: always-ub
define void @tgt1() {
  ret void
}

define void @src2() {
  %a = alloca i8
  %p = getelementptr i8, ptr %a, i64 0
  store volatile i8 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt2() {
  ret void
}
