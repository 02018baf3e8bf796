; These are two intrinsics.

define float @src(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.interp.inreg.p10(float %a, float %b, float %c)
  ret float %r
}

; EXPECT: unknown unknown-intrinsic
define float @tgt(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.interp.inreg.p2(float %a, float %b, float %c)
  ret float %r
}
