; passes: loop-vectorize
; rewrites: 7c7247b5fc0e2bc7 7c7247b51cc9667b 7c7247b543076cb8 7c7247b54b82c124 7c7247b51a339f93

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 noundef %a0, i32 noundef %a1, ptr noundef %a2) #0 {
entry:
  %v0 = and i32 %a0, 7
  %v1 = icmp ne i32 %v0, 0
  br i1 %v1, label %b1, label %b3

b1:
  br label %b2

b2:
  %v2 = phi i32 [ %v0, %b1 ], [ %v8, %b2 ]
  %v3 = phi i32 [ %a1, %b1 ], [ %v7, %b2 ]
  %v4 = getelementptr inbounds i32, ptr %a2, i32 %v2
  %v5 = load i32, ptr %v4, align 4
  %v6 = lshr i32 %v5, 28
  %v7 = sub i32 %v3, %v6
  %v8 = add nsw i32 %v2, -1
  %v9 = icmp ne i32 %v8, 0
  br i1 %v9, label %b2, label %b3, !llvm.loop !0

b3:
  %v10 = phi i32 [ %a1, %entry ], [ %v7, %b2 ]
  ret i32 %v10
}

attributes #0 = { "target-features"="+avx2" }

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 2}
!3 = !{!"llvm.loop.interleave.count", i32 1}
