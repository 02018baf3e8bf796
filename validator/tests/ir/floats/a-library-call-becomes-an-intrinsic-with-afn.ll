; The flag comes from another operation.
; EXPECT @f: unknown

declare double @sqrt(double) #0

define double @f(double noundef %x, double noundef %y, ptr %p) {
  %q = fdiv afn double %y, %x
  store double %q, ptr %p, align 8
  %r = call double @sqrt(double %x)
  ret double %r
}

attributes #0 = { nounwind willreturn memory(none) }

; TARGET

declare double @sqrt(double) #0

define double @f(double noundef %x, double noundef %y, ptr %p) {
  %q = fdiv afn double %y, %x
  store double %q, ptr %p, align 8
  %r = call afn double @llvm.sqrt.f64(double %x)
  ret double %r
}

declare double @llvm.sqrt.f64(double) #1

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
