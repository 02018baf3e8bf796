; It is that of x86-64.
; EXPECT @f: incorrect

target datalayout = "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-apple-ios17.0.0-simulator"

define i32 @f(i32 noundef %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %o = load i32, ptr %ap, align 4
  %sp = getelementptr inbounds i8, ptr %ap, i64 16
  %s = load ptr, ptr %sp, align 8
  %c = getelementptr i8, ptr %s, i32 %o
  %v = load i32, ptr %c, align 4
  call void @llvm.va_end.p0(ptr %ap)
  %r = add i32 %v, %n
  ret i32 %r
}

declare void @llvm.va_end.p0(ptr) #0

declare void @llvm.va_start.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }

; TARGET

target datalayout = "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-apple-ios17.0.0-simulator"

define i32 @f(i32 noundef %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %o = load i32, ptr %ap, align 4
  %sp = getelementptr inbounds i8, ptr %ap, i64 16
  %s = load ptr, ptr %sp, align 8
  %c = getelementptr i8, ptr %s, i32 %o
  %v = load i32, ptr %c, align 4
  call void @llvm.va_end.p0(ptr %ap)
  %r = sub i32 %v, %n
  ret i32 %r
}

declare void @llvm.va_end.p0(ptr) #0

declare void @llvm.va_start.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }
