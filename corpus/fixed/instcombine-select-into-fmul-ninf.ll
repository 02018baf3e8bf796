; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns inf and the target poison. The runs first part at %v1, which is inf in the source and poison in the target.
; llvm: 19.1.7
; origin: seed 19, case 351291, mutated from floats.ll, @chosen_5
; lines: 6
; format: 1

define half @f(i1 %c, half %x) {
entry:
  %v0 = fmul ninf half %x, %x
  %v1 = select nnan i1 %c, half %v0, half %x
  ret half %v1
}
