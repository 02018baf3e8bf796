; Floats and integers may come from separate lists.
; EXPECT @f: incorrect

define i32 @f(i32 %n, ...) {
  %l = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  %a = va_arg ptr %l, double
  %b = va_arg ptr %l, i32
  call void @llvm.va_end.p0(ptr %l)
  ret i32 %b
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

; TARGET

define i32 @f(i32 %n, ...) {
  %l = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %l, i32
  call void @llvm.va_end.p0(ptr %l)
  ret i32 %b
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
