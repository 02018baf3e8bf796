; passes: instsimplify
; expect: miscompile
; why: The source returns 0.0 and the target -0.0. The runs first part at %v0, which is 0.0 in the source and -0.0 in the target.
; llvm: 22.1.8
; origin: seed 2026, case 464078, mutated from floats.ll, @magnitude_7
; lines: 7
; format: 1

define half @f(half %x) {
entry:
  %v0 = fmul nnan nsz half %x, %x
  %v1 = call half @llvm.fabs.f16(half %v0)
  ret half %v1
}

declare half @llvm.fabs.f16(half)
