; They may now be rewritten together.
; EXPECT @f: unknown rewriting-flags

define float @f(float %a, float %b, float %z) {
  %t = fadd reassoc float %a, %b
  %u = call float @llvm.arithmetic.fence.f32(float %t)
  %r = fadd reassoc float %u, %z
  ret float %r
}

declare float @llvm.arithmetic.fence.f32(float)

; TARGET

define float @f(float %a, float %b, float %z) {
  %t = fadd reassoc float %a, %b
  %r = fadd reassoc float %t, %z
  ret float %r
}
