; The two sums may now be reassociated.
; EXPECT @f: unknown

define float @f(float noundef %a, float noundef %b, float noundef %c) {
  %t = fadd reassoc float %a, %b
  %g = call float @llvm.arithmetic.fence.f32(float %t)
  %r = fadd reassoc float %g, %c
  ret float %r
}

declare float @llvm.arithmetic.fence.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

define float @f(float noundef %a, float noundef %b, float noundef %c) {
  %t = fadd reassoc float %a, %b
  %g = fadd reassoc float %t, %c
  %r = call float @llvm.arithmetic.fence.f32(float %g)
  ret float %r
}

declare float @llvm.arithmetic.fence.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
