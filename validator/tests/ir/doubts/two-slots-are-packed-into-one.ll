; EXPECT @f: unknown replaceable-slot
declare void @u(ptr, ptr)

define void @f() {
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  call void @u(ptr %a, ptr %b)
  ret void
}
; TARGET
declare void @u(ptr, ptr)

define void @f() {
  %a = alloca [2 x i32], align 4
  %b = getelementptr i8, ptr %a, i64 4
  call void @u(ptr %a, ptr %b)
  ret void
}
