; The division had no `arcp`.
; EXPECT @f: unknown rewriting-flags

define float @f(float %x) {
  %d = fdiv float %x, 3.000000e+00
  %r = fneg arcp float %d
  ret float %r
}

; TARGET

define float @f(float %x) {
  %r = fdiv arcp float %x, -3.000000e+00
  ret float %r
}
