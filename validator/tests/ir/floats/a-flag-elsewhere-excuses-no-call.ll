; Only the product had `afn`.
; EXPECT @f: unknown rewriting-flags

define float @f(float %x, float %y, ptr %p) {
  %u = fmul afn float %y, %y
  store float %u, ptr %p, align 4
  %n = fneg float %x
  %m = fneg float %n
  %r = call float @llvm.sqrt.f32(float %m)
  ret float %r
}

declare float @llvm.sqrt.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

define float @f(float %x, float %y, ptr %p) {
  %u = fmul afn float %y, %y
  store float %u, ptr %p, align 4
  %r = call afn float @llvm.sqrt.f32(float %x)
  ret float %r
}

declare float @llvm.sqrt.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
