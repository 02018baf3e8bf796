; Incorrect: "Both markers imply that the callee does not access allocas ... from the caller"; @ext reads it through @gp.
; EXPECT @f: incorrect

define internal void @h() {
  call void @ext()
  ret void
}
define void @f() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @gp
  call void @h()
  store ptr null, ptr @gp
  ret void
}
declare void @ext()
@gp = global ptr null

; TARGET

define internal void @h() {
  call void @ext()
  ret void
}
define void @f() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @gp
  tail call void @h()
  store ptr null, ptr @gp
  ret void
}
declare void @ext()
@gp = global ptr null
