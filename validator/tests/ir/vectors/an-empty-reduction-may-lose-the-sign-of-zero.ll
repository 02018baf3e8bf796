; It may be an operation with the neutral value.
; EXPECT @f: unknown signaling-reduction

define float @f(<2 x float> %v, <2 x i1> %m) {
  %r = call nsz float @llvm.vp.reduce.fadd.v2f32(float -0.000000e+00, <2 x float> %v, <2 x i1> %m, i32 0)
  ret float %r
}

declare float @llvm.vp.reduce.fadd.v2f32(float, <2 x float>, <2 x i1>, i32) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

define float @f(<2 x float> %v, <2 x i1> %m) {
  ret float 0.000000e+00
}
