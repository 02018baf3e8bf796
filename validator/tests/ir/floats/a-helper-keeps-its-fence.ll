; Its flags would then reach across.
; EXPECT @h: unknown
; EXPECT @f: correct

define internal float @h(float %a, float %b, float %c)  {
  %v = fadd reassoc float %a, %b
  %u = call float @llvm.arithmetic.fence.f32(float %v)
  %w = fadd reassoc float %u, %c
  ret float %w
}

define float @f(float %a, float %b, float %c) {
  %r = call float @h(float %a, float %b, float %c)
  ret float %r
}

; TARGET

define internal float @h(float %a, float %b, float %c)  {
  %v = fadd reassoc float %a, %b
  %w = fadd reassoc float %v, %c
  ret float %w
}

define float @f(float %a, float %b, float %c) {
  %r = call float @h(float %a, float %b, float %c)
  ret float %r
}
