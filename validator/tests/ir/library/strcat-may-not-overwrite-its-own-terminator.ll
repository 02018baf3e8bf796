; The two strings overlap.
; EXPECT @f: incorrect

define void @f() {
  %a = alloca [8 x i8], align 8
  store i64 1650549345, ptr %a, align 8
  %v = load i32, ptr %a, align 8
  call void @usei(i32 %v)
  ret void
}

declare void @usei(i32)

; TARGET

define void @f() {
  %a = alloca [8 x i8], align 8
  store i64 25185, ptr %a, align 8
  %r = call ptr @strcat(ptr %a, ptr %a)
  %v = load i32, ptr %a, align 8
  call void @usei(i32 %v)
  ret void
}

declare void @usei(i32)
declare ptr @strcat(ptr, ptr)
