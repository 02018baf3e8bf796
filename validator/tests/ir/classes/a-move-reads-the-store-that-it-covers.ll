; So that store is not dead.
; EXPECT @f: incorrect

define i32 @f(i32 %x) {
  %a = alloca [16 x i8], align 4
  %q = getelementptr i8, ptr %a, i64 4
  store i32 %x, ptr %q
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %q, i64 12, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}

; TARGET

define i32 @f(i32 %x) {
  ret i32 0
}
