; The difference may now be rewritten with the sum.
; EXPECT @f: unknown

define float @f(float noundef %a, float noundef %b) {
  %t = fadd reassoc nsz float %a, %b
  %g = call float @llvm.arithmetic.fence.f32(float %t)
  %r = fsub reassoc nsz float %g, %a
  ret float %r
}

declare float @llvm.arithmetic.fence.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

define float @f(float noundef %a, float noundef %b) {
  %t = fadd reassoc nsz float %a, %b
  %g = call float @llvm.arithmetic.fence.f32(float %t)
  %r = fsub reassoc nsz float %t, %a
  ret float %r
}

declare float @llvm.arithmetic.fence.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
