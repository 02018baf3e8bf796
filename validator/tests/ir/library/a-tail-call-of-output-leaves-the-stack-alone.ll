; The stream has a slot for its buffer.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @setb(ptr, ptr)
@x = private constant [2 x i8] c"x\00"
define void @f(ptr %s) {
  %b = alloca [64 x i8]
  call void @setb(ptr %s, ptr %b)
  call i32 @fputs(ptr @x, ptr %s)
  call void @setb(ptr %s, ptr null)
  ret void
}
declare i32 @fputs(ptr,ptr)

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @setb(ptr, ptr)
@x = private constant [2 x i8] c"x\00"
define void @f(ptr %s) {
  %b = alloca [64 x i8]
  call void @setb(ptr %s, ptr %b)
  tail call i32 @fputc(i32 120, ptr %s)
  call void @setb(ptr %s, ptr null)
  ret void
}
declare i32 @fputc(i32,ptr)
