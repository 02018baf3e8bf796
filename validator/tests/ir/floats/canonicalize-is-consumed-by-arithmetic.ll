; It may then be optimized away.
; EXPECT @f: unknown canonical-nan

define float @f(float %x, float %y) {
  %c = call float @llvm.canonicalize.f32(float %x)
  %r = fadd float %c, %y
  ret float %r
}

declare float @llvm.canonicalize.f32(float)

; TARGET

define float @f(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
