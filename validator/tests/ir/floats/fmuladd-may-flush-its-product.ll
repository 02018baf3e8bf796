; What instcombine gives.
; EXPECT @f: correct

define float @f(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @llvm.fmuladd(float 0x3810000000000000, float 0.5, float %x)
  ret float %r
}

; TARGET

define float @f(float %x) #0 {
  %r = fadd float %x, 0.000000e+00
  ret float %r
}

declare float @llvm.fmuladd.f32(float, float, float) #1
attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
