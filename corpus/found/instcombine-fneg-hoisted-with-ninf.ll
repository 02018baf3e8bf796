; passes: instcombine
; expect: miscompile
; why: The source returns NaN (0xfe00) and the target poison. The runs first part at %v1, which is NaN (0xfe00) in the source and poison in the target.
; llvm: 22.1.8
; origin: seed 2026, case 62857, mutated from floats.ll, @mixed_flags_2
; lines: 6
; format: 1

define half @f(half %x) {
entry:
  %v0 = fdiv half %x, %x
  %v1 = fneg ninf half %v0
  ret half %v1
}
