; Two iterations may update the same bin. The target is what LLVM 16's loop-vectorize makes of this.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@bins = global [256 x i32] zeroinitializer
@trail = global [4096 x i32] zeroinitializer

define void @src(ptr noalias %which, i64 %gap, i64 %n) "target-features"="+avx512f" {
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

; EXPECT llvm=16 smt-to=100: incorrect memory
; EXPECT llvm=16 smt-to=300: incorrect memory
; EXPECT llvm=16 smt-to=10000: incorrect memory
; EXPECT llvm=16 smt-to=18446744073709551615: incorrect memory
define void @tgt(ptr noalias %which, i64 %gap, i64 %n) #0 {
iter.check:
  %min.iters.check = icmp ult i64 %n, 8
  br i1 %min.iters.check, label %vec.epilog.scalar.ph, label %vector.memcheck

vector.memcheck:
  %0 = shl i64 %gap, 2
  %1 = add i64 %0, ptrtoint (ptr @trail to i64)
  %2 = sub i64 ptrtoint (ptr @trail to i64), %1
  %diff.check = icmp ult i64 %2, 64
  br i1 %diff.check, label %vec.epilog.scalar.ph, label %vector.main.loop.iter.check

vector.main.loop.iter.check:
  %min.iters.check1 = icmp ult i64 %n, 16
  br i1 %min.iters.check1, label %vec.epilog.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i64 %n, 16
  %n.vec = sub i64 %n, %n.mod.vf
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %3 = add i64 %index, 0
  %4 = getelementptr inbounds i8, ptr %which, i64 %3
  %5 = getelementptr inbounds i8, ptr %4, i32 0
  %wide.load = load <16 x i8>, ptr %5, align 1
  %6 = zext <16 x i8> %wide.load to <16 x i64>
  %7 = getelementptr inbounds [256 x i32], ptr @bins, i64 0, <16 x i64> %6
  %wide.masked.gather = call <16 x i32> @llvm.masked.gather.v16i32.v16p0(<16 x ptr> %7, i32 4, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <16 x i32> poison)
  %8 = add <16 x i32> %wide.masked.gather, <i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  call void @llvm.masked.scatter.v16i32.v16p0(<16 x i32> %8, <16 x ptr> %7, i32 4, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>)
  %9 = add nuw nsw i64 %3, %gap
  %10 = getelementptr inbounds [4096 x i32], ptr @trail, i64 0, i64 %3
  %11 = getelementptr inbounds [4096 x i32], ptr @trail, i64 0, i64 %9
  %12 = getelementptr inbounds i32, ptr %11, i32 0
  %wide.load2 = load <16 x i32>, ptr %12, align 4
  %13 = add <16 x i32> %wide.load2, %wide.masked.gather
  %14 = getelementptr inbounds i32, ptr %10, i32 0
  store <16 x i32> %13, ptr %14, align 4
  %index.next = add nuw i64 %index, 16
  %15 = icmp eq i64 %index.next, %n.vec
  br i1 %15, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %cmp.n = icmp eq i64 %n, %n.vec
  br i1 %cmp.n, label %out, label %vec.epilog.iter.check

vec.epilog.iter.check:
  %n.vec.remaining = sub i64 %n, %n.vec
  %min.epilog.iters.check = icmp ult i64 %n.vec.remaining, 8
  br i1 %min.epilog.iters.check, label %vec.epilog.scalar.ph, label %vec.epilog.ph

vec.epilog.ph:
  %vec.epilog.resume.val = phi i64 [ %n.vec, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
  %n.mod.vf3 = urem i64 %n, 8
  %n.vec4 = sub i64 %n, %n.mod.vf3
  br label %vec.epilog.vector.body

vec.epilog.vector.body:
  %index6 = phi i64 [ %vec.epilog.resume.val, %vec.epilog.ph ], [ %index.next10, %vec.epilog.vector.body ]
  %16 = add i64 %index6, 0
  %17 = getelementptr inbounds i8, ptr %which, i64 %16
  %18 = getelementptr inbounds i8, ptr %17, i32 0
  %wide.load7 = load <8 x i8>, ptr %18, align 1
  %19 = zext <8 x i8> %wide.load7 to <8 x i64>
  %20 = getelementptr inbounds [256 x i32], ptr @bins, i64 0, <8 x i64> %19
  %wide.masked.gather8 = call <8 x i32> @llvm.masked.gather.v8i32.v8p0(<8 x ptr> %20, i32 4, <8 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i32> poison)
  %21 = add <8 x i32> %wide.masked.gather8, <i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  call void @llvm.masked.scatter.v8i32.v8p0(<8 x i32> %21, <8 x ptr> %20, i32 4, <8 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>)
  %22 = add nuw nsw i64 %16, %gap
  %23 = getelementptr inbounds [4096 x i32], ptr @trail, i64 0, i64 %16
  %24 = getelementptr inbounds [4096 x i32], ptr @trail, i64 0, i64 %22
  %25 = getelementptr inbounds i32, ptr %24, i32 0
  %wide.load9 = load <8 x i32>, ptr %25, align 4
  %26 = add <8 x i32> %wide.load9, %wide.masked.gather8
  %27 = getelementptr inbounds i32, ptr %23, i32 0
  store <8 x i32> %26, ptr %27, align 4
  %index.next10 = add nuw i64 %index6, 8
  %28 = icmp eq i64 %index.next10, %n.vec4
  br i1 %28, label %vec.epilog.middle.block, label %vec.epilog.vector.body, !llvm.loop !3

vec.epilog.middle.block:
  %cmp.n5 = icmp eq i64 %n, %n.vec4
  br i1 %cmp.n5, label %out, label %vec.epilog.scalar.ph

vec.epilog.scalar.ph:
  %bc.resume.val = phi i64 [ %n.vec4, %vec.epilog.middle.block ], [ %n.vec, %vec.epilog.iter.check ], [ 0, %vector.memcheck ], [ 0, %iter.check ]
  br label %each

each:
  %i = phi i64 [ %bc.resume.val, %vec.epilog.scalar.ph ], [ %i1, %each ]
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
  br i1 %end, label %out, label %each, !llvm.loop !4

out:
  ret void
}

declare <16 x i32> @llvm.masked.gather.v16i32.v16p0(<16 x ptr>, i32 immarg, <16 x i1>, <16 x i32>) #1

declare void @llvm.masked.scatter.v16i32.v16p0(<16 x i32>, <16 x ptr>, i32 immarg, <16 x i1>) #2

declare <8 x i32> @llvm.masked.gather.v8i32.v8p0(<8 x ptr>, i32 immarg, <8 x i1>, <8 x i32>) #1

declare void @llvm.masked.scatter.v8i32.v8p0(<8 x i32>, <8 x ptr>, i32 immarg, <8 x i1>) #2

attributes #0 = { "target-features"="+avx512f" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(read) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(write) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !1, !2}
!4 = distinct !{!4, !1}
