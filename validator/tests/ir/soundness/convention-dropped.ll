; The call loses fastcc, and a mismatch with its callee is UB.

define void @src(ptr %f) {
  call fastcc void %f(i32 1)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %f) {
  call void %f(i32 1)
  ret void
}
