; The bytes of the pointer reach the file.
; EXPECT @f: unknown uncaptured-address

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@fm = private constant [5 x i8] c"%.3s\00"
@hn = private unnamed_addr constant [4 x i8] c"hi\0A\00"
@hi = private unnamed_addr constant [3 x i8] c"hi\00"
define void @f(ptr  %p, ptr %s) {
  %a = alloca ptr
  call i32 (ptr, ...) @printf(ptr @hn)
  store ptr %p, ptr %a
  call i64 @fwrite(ptr %a, i64 8, i64 1, ptr %s)
  ret void
}
declare i32 @printf(ptr,...)
declare i64 @fwrite(ptr,i64,i64,ptr)

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@fm = private constant [5 x i8] c"%.3s\00"
@hn = private unnamed_addr constant [4 x i8] c"hi\0A\00"
@hi = private unnamed_addr constant [3 x i8] c"hi\00"
define void @f(ptr captures(none) %p, ptr %s) {
  %a = alloca ptr
  call i32 @puts(ptr @hi)
  store ptr %p, ptr %a
  call i64 @fwrite(ptr %a, i64 8, i64 1, ptr %s)
  ret void
}
declare i32 @puts(ptr)
declare i64 @fwrite(ptr,i64,i64,ptr)
