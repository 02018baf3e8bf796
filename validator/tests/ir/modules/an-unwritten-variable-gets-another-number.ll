; globalopt removes @0.
; EXPECT @f: correct

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@0 = internal global i32 1
@1 = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16
define i32 @f(i64 %i) {
  %p = getelementptr inbounds i32, ptr @1, i64 %i
  %v = load i32, ptr %p
  %w = load i32, ptr @0
  %r = add i32 %v, %w
  ret i32 %r
}

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@0 = internal unnamed_addr constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16

define i32 @f(i64 %i) local_unnamed_addr {
  %p = getelementptr inbounds i32, ptr @0, i64 %i
  %v = load i32, ptr %p, align 4
  %r = add i32 %v, 1
  ret i32 %r
}
