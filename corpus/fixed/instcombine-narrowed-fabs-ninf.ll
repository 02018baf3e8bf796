; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns inf and the target poison. The runs first part at %v1, which is inf in the source and poison in the target.
; llvm: 19.1.7
; origin: seed 19, case 20226, mutated from floats.ll, @mixed_flags_16
; lines: 7
; format: 1

define half @f(float %x) {
entry:
  %v0 = call ninf float @llvm.fabs.f32(float %x)
  %v1 = fptrunc float %v0 to half
  ret half %v1
}

declare float @llvm.fabs.f32(float)
