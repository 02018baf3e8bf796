; EXPECT @f: unknown rewriting-flags
define float @f(float %a, float %b, float %x, float %y, float %z, ptr %p) {
  %u = fmul contract float %a, %b
  store float %u, ptr %p, align 4
  %m = fmul contract float %x, %y
  %n = fneg float %z
  %r = fadd float %m, %n
  ret float %r
}
; TARGET
define float @f(float %a, float %b, float %x, float %y, float %z, ptr %p) {
  %u = fmul contract float %a, %b
  store float %u, ptr %p, align 4
  %m = fmul contract float %x, %y
  %r = fsub contract float %m, %z
  ret float %r
}
