; passes: instcombine
; expect: miscompile
; why: The source returns 0.0 and the target NaN (0x7e00). The runs first part at %v1, which is 0.0 in the source and NaN (0x7e00) in the target.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 174429, mutated from floats.ll, @least_greatest_1
; lines: 6
; format: 1

define half @f(half %x, half %y) {
entry:
  %v0 = fcmp olt half %x, %y
  %v1 = select nnan nsz i1 %v0, half %x, half %y
  ret half %v1
}
