; It is not `readonly`.
; EXPECT @f: unknown contradicted-callee

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@fs = private unnamed_addr constant [3 x i8] c"%s\00"
define void @f(ptr %s, ptr %t) {
  call i32 (ptr, ptr, ...) @fprintf(ptr %s, ptr @fs, ptr %t)
  ret void
}
declare i32 @fprintf(ptr,ptr,...)

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@fs = private unnamed_addr constant [3 x i8] c"%s\00"
define void @f(ptr %s, ptr %t) {
  call i32 @fputs(ptr %t, ptr readonly %s)
  ret void
}
declare i32 @fputs(ptr,ptr)
