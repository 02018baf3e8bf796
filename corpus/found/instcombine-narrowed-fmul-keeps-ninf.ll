; passes: instcombine
; expect: miscompile
; why: The source returns inf and the target poison. The runs first part at %v2, which is inf in the source and poison in the target.
; llvm: 22.1.8
; origin: seed 2026, case 26892, mutated from floats.ll, @mixed_flags_17
; lines: 7
; format: 1

define half @f(half %x) {
entry:
  %v0 = fpext half %x to float
  %v1 = fmul ninf float %v0, 2.000000e+00
  %v2 = fptrunc float %v1 to half
  ret half %v2
}
