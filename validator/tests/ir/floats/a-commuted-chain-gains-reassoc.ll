; The order of operands hides nothing.
; EXPECT @f: incorrect

define float @f(float %a, float %b, float %z, ptr %p) {
  %o = fmul reassoc float %a, %a
  store float %o, ptr %p, align 4
  %t = fadd float %a, %b
  %r = fadd  float %t, %z
  ret float %r
}

; TARGET

define float @f(float %a, float %b, float %z, ptr %p) {
  %o = fmul reassoc float %a, %a
  store float %o, ptr %p, align 4
  %t = fadd reassoc float %b, %a
  %r = fadd reassoc float %t, %z
  ret float %r
}
