; The flag of one instruction allows nothing of another.
; EXPECT @f: incorrect

define float @f(<4 x float> %v, float %b, ptr %p) {
  %t = fadd reassoc float %b, %b
  store float %t, ptr %p
  %r = call  float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %v)
  ret float %r
}

; TARGET

define float @f(<4 x float> %v, float %b, ptr %p) {
  %t = fadd reassoc float %b, %b
  store float %t, ptr %p
  %r = call reassoc float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %v)
  ret float %r
}
