; The set is a constant, and is read all the same.
; EXPECT @f: incorrect ub

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define ptr @f() {
entry:
  %v0 = call ptr @strpbrk(ptr getelementptr (i8, ptr @hello, i64 3), ptr @hello)
  ret ptr %v0
}
@hello = private unnamed_addr constant [6 x i8] c"hello\00"
declare ptr @strpbrk(ptr, ptr)

; TARGET
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define ptr @f() {
entry:
  %v0 = call ptr @strpbrk(ptr getelementptr (i8, ptr @hello, i64 3), ptr @hello)
  ret ptr %v0
}
@hello = private unnamed_addr constant [6 x i8] c"hello\00"
declare ptr @strpbrk(ptr, ptr readnone)
