; passes: reassociate
; expect: miscompile
; why: The source returns true and the target poison. The runs first part at %v0, which is true in the source and poison in the target.
; llvm: 22.1.8
; origin: seed 2026, case 365316, mutated from add-sub.ll, @square_1
; lines: 6
; format: 1

define i1 @f(i1 %c) {
entry:
  %v0 = shl nuw nsw i1 %c, false
  %v1 = mul i1 %c, %v0
  ret i1 %v1
}
