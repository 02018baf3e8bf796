; passes: instcombine
; expect: miscompile
; why: The source returns 3 and the target 1. The runs first part at %v3, which is 3 in the source and 1 in the target.
; llvm: 22.1.8
; origin: seed 2026, case 62761, mutated from bit-counts.ll, @guarded_3
; lines: 9
; format: 1

define i3 @f(i3 %x) {
entry:
  %v0 = sub i3 0, %x
  %v1 = and i3 %x, %v0
  %v2 = call i3 @llvm.ctlz.i3(i3 %v1, i1 true)
  %v3 = xor i3 %v2, 2
  ret i3 %v3
}

declare i3 @llvm.ctlz.i3(i3, i1)
