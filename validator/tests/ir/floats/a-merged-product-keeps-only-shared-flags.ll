define float @src(float %x, float %y, float %z, ptr %p) {
  %a = fmul contract float %x, %y
  store float %a, ptr %p
  %b = fmul float %x, %y
  %r = fadd contract float %b, %z
  ret float %r
}

; EXPECT: unknown rewriting-flags
define float @kept(float %x, float %y, float %z, ptr %p) {
  %a = fmul contract float %x, %y
  store float %a, ptr %p
  %r = fadd contract float %a, %z
  ret float %r
}

; EXPECT: correct
define float @dropped(float %x, float %y, float %z, ptr %p) {
  %a = fmul float %x, %y
  store float %a, ptr %p
  %r = fadd contract float %a, %z
  ret float %r
}
