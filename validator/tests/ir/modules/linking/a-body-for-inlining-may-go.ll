; Another module has the same body, which the target does not show.
; EXPECT @f1: unknown unfollowed-call

define available_externally void @f() {
entry:
  ret void
}

define void @f1() {
entry:
  call void @f()
  ret void
}

; TARGET

declare void @f()

define void @f1() {
entry:
  call void @f()
  ret void
}
