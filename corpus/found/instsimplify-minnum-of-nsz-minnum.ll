; passes: instsimplify
; expect: miscompile
; why: The source returns -0.0 and the target 0.0. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 1332585, mutated from floats.ll, @least_greatest_4
; lines: 7
; format: 1

define half @f(half %x, half %y) {
entry:
  %v0 = call nsz half @llvm.minnum.f16(half %x, half %y)
  %v1 = call half @llvm.minnum.f16(half %v0, half %y)
  ret half %v1
}

declare half @llvm.minnum.f16(half, half)
