; Correct: the callee is the same function, and the source is undefined if it unwinds.
; EXPECT @f: correct

declare void @ext() nounwind
define void @f() {
  call void @ext()
  ret void
}

; TARGET

declare void @ext()
define void @f() {
  call void @ext()
  ret void
}
