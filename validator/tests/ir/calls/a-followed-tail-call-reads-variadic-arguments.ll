; A tail call may not access them.
; EXPECT @f: unknown

target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define internal i32 @first(ptr %c) #0 {
  %v = load i32, ptr %c, align 4
  ret i32 %v
}

define i32 @f(i32 %n, ...) {
  %ap = alloca ptr, align 4
  call void @llvm.va_start.p0(ptr %ap)
  %c = load ptr, ptr %ap, align 4
  %v = call i32 @first(ptr %c)
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

declare void @llvm.va_end.p0(ptr) #1

declare void @llvm.va_start.p0(ptr) #1

attributes #0 = { noinline }
attributes #1 = { nocallback nofree nosync nounwind willreturn }

; TARGET

target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define internal i32 @first(ptr %c) #0 {
  %v = load i32, ptr %c, align 4
  ret i32 %v
}

define i32 @f(i32 %n, ...) {
  %ap = alloca ptr, align 4
  call void @llvm.va_start.p0(ptr %ap)
  %c = load ptr, ptr %ap, align 4
  %v = tail call i32 @first(ptr %c)
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

declare void @llvm.va_end.p0(ptr) #1

declare void @llvm.va_start.p0(ptr) #1

attributes #0 = { noinline }
attributes #1 = { nocallback nofree nosync nounwind willreturn }
