; passes: indvars
; expect: miscompile
; why: The target has UB where the source has none: a branch on poison or undef.
; llvm: 23.1.3
; origin: seed 7023, case 116669, mutated from inductions.ll, @narrow_test
; lines: 14
; format: 1

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(i8 %x) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ -1, %entry ], [ %v1, %bb1 ]
  call void @wide()
  %v1 = add nuw i8 %v0, 1
  %v2 = icmp slt i8 %v0, %x
  br i1 %v2, label %bb1, label %bb2

bb2:
  ret void
}

declare void @wide()
