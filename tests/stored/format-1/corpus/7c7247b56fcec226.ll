; passes: loop-vectorize
; rewrites: 7c7247b5fc0e2bc7 7c7247b51cc9667b 7c7247b543076cb8 7c7247b55a3b51de 7c7247b5fe7c566b 7c7247b54b82c124

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 noundef %a0, i32 noundef %a1, ptr noundef %a2) #0 {
entry:
  %v0 = and i32 %a0, ptrtoint (ptr @g1 to i32)
  %v1 = icmp ne i32 %v0, add nuw (i32 ptrtoint (ptr @g1 to i32), i32 ptrtoint (ptr @g2 to i32))
  br i1 %v1, label %bb1, label %bb3

bb1:
  br label %bb2

bb2:
  %v2 = phi i32 [ %v0, %bb1 ], [ %v8, %bb2 ]
  %v3 = phi i32 [ add nuw nsw (i32 xor (i32 ptrtoint (ptr @g2 to i32), i32 134217728), i32 462147001), %bb1 ], [ %v7, %bb2 ]
  %v4 = getelementptr inbounds i32, ptr %a2, i32 %v2
  %v5 = load i32, ptr %v4, align 4
  %v6 = lshr i32 %v5, 28
  %v7 = sub i32 %v3, %v6
  %v8 = add nsw i32 %v2, -1
  %v9 = icmp samesign ne i32 %v8, ptrtoint (ptr @g2 to i32)
  br i1 %v9, label %bb2, label %bb3, !llvm.loop !0

bb3:
  %v10 = phi i32 [ ptrtoint (ptr @g0 to i32), %entry ], [ %v7, %bb2 ]
  ret i32 %v10
}

@g0 = external global i32, align 4
@g1 = external global { i64, i32 }, align 1
@g2 = external global i32, align 16

attributes #0 = { "target-features"="+avx2" }

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 2}
!3 = !{!"llvm.loop.interleave.count", i32 1}
