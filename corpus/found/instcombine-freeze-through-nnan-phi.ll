; passes: instcombine
; expect: miscompile
; why: The source returns 0.0 and the target poison.
; llvm: 23.1.3
; origin: seed 30127, case 885135, mutated from floats.ll, @sign_14
; lines: 11
; format: 1

define half @f(half %x, i1 %c) {
entry:
  br label %bb1

bb1:
  %v0 = phi nnan half [ %x, %entry ], [ %v1, %bb1 ]
  %v1 = fneg half %v0
  br i1 %c, label %bb1, label %bb2

bb2:
  %v2 = freeze half %v0
  ret half %v2
}
