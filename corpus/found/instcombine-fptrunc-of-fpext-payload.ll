; passes: instcombine
; expect: miscompile
; why: The source returns NaN (0x7e00) and the target NaN (0xffff). No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 100292, mutated from floats.ll, @mixed_flags_18
; lines: 8
; format: 1

define half @f(half %x) {
entry:
  %v0 = fpext half %x to float
  call void @use.f32(float %v0)
  %v1 = fptrunc float %v0 to half
  ret half %v1
}

declare void @use.f32(float)
