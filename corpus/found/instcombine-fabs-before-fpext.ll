; passes: instcombine
; expect: miscompile
; why: The source returns NaN (0x7fc00000) and the target NaN (0xffc00000). The runs first part at %v1, which is NaN (0x7fc00000) in the source and NaN (0xffc00000) in the target. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 216899, mutated from floats.ll, @conversions_5
; lines: 7
; format: 1

define float @f(half %x) {
entry:
  %v0 = fpext half %x to float
  %v1 = call float @llvm.fabs.f32(float %v0)
  ret float %v1
}

declare float @llvm.fabs.f32(float)
