; The first call loses fastcc, and a mismatch with its callee is UB.

declare void @h()

define void @src(ptr %f) {
  call fastcc void %f(i32 1)
  call void @h()
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %f) {
  call void %f(i32 1)
  call void @h()
  ret void
}
