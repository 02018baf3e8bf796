; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns -0.0 and the target 0.0. The runs first part at %v1, which is -0.0 in the source and 0.0 in the target.
; llvm: 19.1.7
; origin: seed 19, case 663550, mutated from floats.ll, @least_greatest_3
; lines: 6
; format: 1

define half @f(half %x, half %y) {
entry:
  %v0 = fcmp nsz ult half %x, %y
  %v1 = select i1 %v0, half %x, half %y
  ret half %v1
}
