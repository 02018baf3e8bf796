; The flag of one instruction allows nothing of another.
; EXPECT @f: incorrect

define float @f(float %a, float %b, ptr %p) {
  %t = fadd afn float %b, %b
  store float %t, ptr %p
  %r = call  float @llvm.sin.f32(float %a)
  ret float %r
}

; TARGET

define float @f(float %a, float %b, ptr %p) {
  %t = fadd afn float %b, %b
  store float %t, ptr %p
  %r = call afn float @llvm.sin.f32(float %a)
  ret float %r
}
