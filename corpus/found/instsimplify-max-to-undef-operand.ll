; passes: instsimplify
; expect: miscompile
; why: The source returns partly undef, such as 0 and the target undef. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 724081, mutated from min-max.ll, @of_operator_4
; lines: 11
; format: 1

define i8 @f(i8 %x, i8 %y, i1 %c) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ undef, %entry ], [ %v1, %bb1 ]
  %v1 = call i8 @llvm.smax.i8(i8 0, i8 %v0)
  br i1 %c, label %bb1, label %bb2

bb2:
  ret i8 %v1
}

declare i8 @llvm.smax.i8(i8, i8)
