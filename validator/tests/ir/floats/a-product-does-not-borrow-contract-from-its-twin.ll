; The one that is added lacks the flag.
; EXPECT @f: unknown rewriting-flags

define float @f(float %a, float %b, float %z, ptr %p) {
  %t = fmul nnan contract float %a, %b
  store float %t, ptr %p, align 4
  %m = fmul nnan float %a, %b
  %r = fadd nnan contract float %m, %z
  ret float %r
}

; TARGET

define float @f(float %a, float %b, float %z, ptr %p) {
  %t = fmul nnan contract float %a, %b
  store float %t, ptr %p, align 4
  %r = call nnan float @llvm.fma.f32(float %a, float %b, float %z)
  ret float %r
}

declare float @llvm.fma.f32(float, float, float)
