; EXPECT @f: unknown rewriting-flags
define internal float @h(float %s, float %z) {
  %r = fadd float %s, %z
  ret float %r
}

define float @f(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = call float @h(float %s, float %z)
  ret float %r
}
; TARGET
define float @f(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc float %s, %z
  ret float %r
}
