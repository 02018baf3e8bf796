define float @src(float nofpclass(pinf pnorm psub) %x) {
  %r = call float @llvm.exp.f32(float %x)
  ret float %r
}

; EXPECT: correct
define float @finite(float nofpclass(pinf pnorm psub) %x) {
  %r = call nofpclass(inf) float @llvm.exp.f32(float %x)
  ret float %r
}

; EXPECT: incorrect
define float @but_it_may_be_zero(float nofpclass(pinf pnorm psub) %x) {
  %r = call nofpclass(zero) float @llvm.exp.f32(float %x)
  ret float %r
}
