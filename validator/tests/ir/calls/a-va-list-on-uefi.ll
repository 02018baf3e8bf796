; It is a plain pointer there.
; EXPECT @f: incorrect

target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-uefi"

declare i32 @vlog(ptr, ptr)

define i32 @f(ptr noundef %fmt, ...) {
  %ap = alloca ptr, align 8
  call void @llvm.va_start.p0(ptr %ap)
  %c = load ptr, ptr %ap, align 8
  %v = call i32 @vlog(ptr %fmt, ptr %c)
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

declare void @llvm.va_end.p0(ptr) #0

declare void @llvm.va_start.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }

; TARGET

target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-uefi"

declare i32 @vlog(ptr, ptr)

define i32 @f(ptr noundef %fmt, ...) {
  %ap = alloca ptr, align 8
  call void @llvm.va_start.p0(ptr %ap)
  %c = load ptr, ptr %ap, align 8
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 0
}

declare void @llvm.va_end.p0(ptr) #0

declare void @llvm.va_start.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }
