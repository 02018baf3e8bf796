; passes: instcombine
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 1080741, mutated from floats.ll, @least_greatest_8
; lines: 6
; format: 1

define half @f(half %x) {
entry:
  %v0 = call half @llvm.minnum.f16(half noundef 0xH0000, half %x)
  ret half %v0
}

declare half @llvm.minnum.f16(half, half)
