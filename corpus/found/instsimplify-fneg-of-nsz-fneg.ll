; passes: instsimplify
; expect: miscompile
; why: The source returns -0.0 and the target 0.0. No other choice of the source matches either.
; llvm: 23.1.3
; origin: seed 17023, case 10225, mutated from floats.ll, @mixed_flags_1
; lines: 7
; format: 1

define half @f(half %x) {
entry:
  %v0 = fneg nsz half %x
  %v1 = fneg half %v0
  %v2 = fmul half %v0, %v1
  ret half %v2
}
