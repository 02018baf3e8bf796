; Two iterations may update the same bin. The target is what LLVM 16's loop-vectorize makes of this.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @tally(ptr noalias %which, i64 %gap, i64 %n) "target-features"="+avx512f" {
start:
  br label %each
each:
  %i = phi i64 [ 0, %start ], [ %i1, %each ]
  %wp = getelementptr inbounds i8, ptr %which, i64 %i
  %w = load i8, ptr %wp, align 1
  %w64 = zext i8 %w to i64
  %bin = getelementptr inbounds [256 x i32], ptr @bins, i64 0, i64 %w64
  %old = load i32, ptr %bin, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %bin, align 4
  %j = add nuw nsw i64 %i, %gap
  %near = getelementptr inbounds [4096 x i32], ptr @trail, i64 0, i64 %i
  %far = getelementptr inbounds [4096 x i32], ptr @trail, i64 0, i64 %j
  %prev = load i32, ptr %far, align 4
  %sum = add i32 %prev, %old
  store i32 %sum, ptr %near, align 4
  %i1 = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %i1, %n
  br i1 %end, label %out, label %each
out:
  ret void
}
@bins = global [256 x i32] zeroinitializer
@trail = global [4096 x i32] zeroinitializer
