; They are two functions.
; EXPECT @f: unknown unknown-intrinsic

define float @f(i32 %a) {
  %r = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a, i32 0)
  ret float %r
}

; TARGET

define float @f(i32 %a) {
  %r = call float @llvm.amdgcn.cvt.f32.bf8(i32 %a, i32 0)
  ret float %r
}
