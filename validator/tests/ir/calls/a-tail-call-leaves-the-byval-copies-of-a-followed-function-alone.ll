; The callee may write the copy.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

declare void @g0(ptr sret(i32), ptr)

define internal i32 @helper(ptr %a0, ptr byval(i64) %a1) {
  call void @g0(ptr sret(i32) %a1, ptr %a1)
  ret i32 0
}

define void @f(i32 %a0, ptr %a1) {
  %v1 = call i32 @helper(ptr %a1, ptr byval(i64) %a1)
  ret void
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

declare void @g0(ptr sret(i32), ptr)

define internal i32 @helper(ptr %a0, ptr byval(i64) %a1) {
  tail call void @g0(ptr sret(i32) %a1, ptr %a1)
  ret i32 0
}

define void @f(i32 %a0, ptr %a1) {
  %v1 = call i32 @helper(ptr %a1, ptr byval(i64) %a1)
  ret void
}
