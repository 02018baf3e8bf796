; passes: instcombine
; expect: miscompile
; why: The source returns 0.0 and the target -0.0.
; llvm: 23.1.3
; origin: seed 30127, case 715415, mutated from floats.ll, @least_greatest_11
; lines: 10
; format: 1

define float @f(half %x) {
entry:
  %v0 = fpext nsz half %x to float
  %v1 = fpext half %x to float
  call void @use.f32(float %v0)
  %v2 = call float @llvm.maxnum.f32(float %v0, float %v1)
  ret float %v2
}

declare float @llvm.maxnum.f32(float, float)

declare void @use.f32(float)
