; passes: simplifycfg<switch-to-lookup;forward-switch-cond;switch-range-to-icmp>
; expect: miscompile
; why: The source returns 0 and the target poison.
; llvm: 23.1.3
; lines: 16
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i4 @f(i4 %x) {
entry:
  switch i4 %x, label %bb3 [
    i4 0, label %bb1
    i4 1, label %bb1
    i4 2, label %bb2
  ]

bb1:
  br label %bb3

bb2:
  br label %bb3

bb3:
  %v0 = phi i4 [ 1, %bb1 ], [ 0, %bb2 ], [ 0, %entry ]
  ret i4 %v0
}
