; No part of a fence's operand may meet what is around it.
; EXPECT @f: unknown rewriting-flags

define float @f(float noundef %a, float noundef %b) {
  %t = fadd reassoc nsz float %a, %b
  %u = call float @llvm.arithmetic.fence.f32(float %t)
  %r = fsub reassoc nsz float %u, %b
  ret float %r
}

; TARGET

define float @f(float noundef %a, float noundef %b) {
  ret float %a
}
