; EXPECT @f: incorrect
target triple = "x86_64-unknown-linux-gnu"

declare void @u(ptr)

define void @f(ptr %l) {
  %a = alloca [24 x i8], align 8
  call void @llvm.va_copy.p0(ptr %a, ptr %l)
  call void @u(ptr %a)
  ret void
}

declare void @llvm.va_copy.p0(ptr, ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }
; TARGET
target triple = "x86_64-unknown-linux-gnu"

declare void @u(ptr)

define void @f(ptr %l) {
  %a = alloca [24 x i8], align 8
  tail call void @llvm.va_copy.p0(ptr %a, ptr %l)
  call void @u(ptr %a)
  ret void
}

declare void @llvm.va_copy.p0(ptr, ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }
