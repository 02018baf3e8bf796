; It writes the list.
; EXPECT @f: incorrect

define i32 @f(i32 %n, ...) {
  %ap = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(ptr %ap)
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  call void @llvm.lifetime.end.p0(ptr %ap)
  ret i32 %v
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.va_end.p0(ptr) #1

declare void @llvm.va_start.p0(ptr) #1

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn }

; TARGET

define i32 @f(i32 %n, ...) {
  %ap = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(ptr %ap)
  call void @llvm.va_start.p0(ptr %ap)
  call void @llvm.lifetime.end.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.va_end.p0(ptr) #1

declare void @llvm.va_start.p0(ptr) #1

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn }
