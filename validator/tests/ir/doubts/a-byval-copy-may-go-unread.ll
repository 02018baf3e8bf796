; Correct: reading a readnone pointer argument is UB, so the callee cannot see what the copy holds.

declare void @bv(ptr byval(i32) align 4 readnone captures(none))
define void @src() {
  %a = alloca i32, align 4
  store i32 7, ptr %a
  call void @bv(ptr byval(i32) align 4 %a)
  ret void
}
; EXPECT: unknown byval-mismatch
define void @tgt() {
  %a = alloca i32, align 4
  call void @bv(ptr byval(i32) align 4 %a)
  ret void
}
