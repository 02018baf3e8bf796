; EXPECT @f: incorrect
declare ptr @memrchr(ptr, i32, i64)

define i1 @f() {
  %a = alloca [4 x i8], align 1
  %l = getelementptr i8, ptr %a, i64 3
  store i8 97, ptr %l, align 1
  %r = call ptr @memrchr(ptr %a, i32 97, i64 4)
  %c = icmp eq ptr %r, null
  ret i1 %c
}
; TARGET
declare ptr @memrchr(ptr, i32, i64)

define i1 @f() {
  %a = alloca [4 x i8], align 1
  %l = getelementptr i8, ptr %a, i64 3
  store i8 97, ptr %l, align 1
  ret i1 true
}
