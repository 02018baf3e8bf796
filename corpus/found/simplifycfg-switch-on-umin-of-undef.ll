; passes: simplifycfg
; expect: miscompile
; undef-only: yes
; why: The target has UB where the source has none: a switch on poison or undef. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 260818, mutated from switches.ll, @of_minimum
; lines: 20
; format: 1

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define i8 @f(i8 %x) {
entry:
  %v0 = call i8 @llvm.umax.i8(i8 %x, i8 11)
  %v1 = call i8 @llvm.umin.i8(i8 %v0, i8 3)
  switch i8 %v1, label %bb2 [
    i8 0, label %bb3
    i8 1, label %bb3
    i8 3, label %bb1
  ]

bb1:
  br label %bb3

bb2:
  br label %bb3

bb3:
  %v2 = phi i8 [ 1, %bb1 ], [ 0, %bb2 ], [ 0, %entry ], [ 0, %entry ]
  ret i8 %v2
}

declare i8 @llvm.umin.i8(i8, i8)

declare i8 @llvm.umax.i8(i8, i8)
