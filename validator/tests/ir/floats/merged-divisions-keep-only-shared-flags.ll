; The division of %y had no `arcp`.
; EXPECT @f: unknown rewriting-flags

define float @f(float %x, float %y, float %z, i1 %c) {
  %a = fdiv arcp float %x, %z
  %b = fdiv float %y, %z
  %r = select i1 %c, float %a, float %b
  ret float %r
}

; TARGET

define float @f(float %x, float %y, float %z, i1 %c) {
  %n = select i1 %c, float %x, float %y
  %r = fdiv arcp float %n, %z
  ret float %r
}
