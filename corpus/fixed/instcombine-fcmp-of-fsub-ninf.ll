; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns false and the target poison. The runs first part at %v1, which is false in the source and poison in the target.
; llvm: 19.1.7
; origin: seed 19, case 171594, mutated from floats.ll, @compared_4
; lines: 6
; format: 1

define i1 @f(half %x, half %y) {
entry:
  %v0 = fsub half %y, %x
  %v1 = fcmp ninf ogt half %v0, 0xH0000
  ret i1 %v1
}
