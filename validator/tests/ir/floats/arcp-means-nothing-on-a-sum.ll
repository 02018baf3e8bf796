; It only speaks of division.
; EXPECT @f: unknown rewriting-flags

define float @f(float %x, float %y) {
  %r = fadd  float %x, %y
  ret float %r
}

; TARGET

define float @f(float %x, float %y) {
  %r = fadd arcp float %x, %y
  ret float %r
}
