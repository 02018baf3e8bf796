; passes: instcombine
; expect: miscompile
; why: The source returns NaN (0x7e00) and the target poison. The runs first part at %v2, which is NaN (0x7e00) in the source and poison in the target.
; llvm: 22.1.8
; origin: seed 2026, case 43223, mutated from floats.ll, @mixed_flags_4
; lines: 7
; format: 1

define half @f(half %x, half %y) {
entry:
  %v0 = fneg half %x
  %v1 = fmul half %v0, %y
  %v2 = fadd ninf half %v1, %x
  ret half %v2
}
