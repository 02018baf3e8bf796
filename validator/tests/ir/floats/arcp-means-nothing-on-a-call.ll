; It is only about division.
; EXPECT @f: correct

define float @f(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

declare float @llvm.fabs.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

define float @f(float %x) {
  %r = call arcp float @llvm.fabs.f32(float %x)
  ret float %r
}

declare float @llvm.fabs.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
