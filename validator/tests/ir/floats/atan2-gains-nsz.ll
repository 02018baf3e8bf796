; The sign of a zero decides that of the result.
; EXPECT @f: unknown

define i1 @f(double noundef %y, double noundef %x) {
  %r = call double @llvm.atan2.f64(double %y, double %x)
  %c = fcmp olt double %r, 0.000000e+00
  ret i1 %c
}

declare double @llvm.atan2.f64(double, double) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

define i1 @f(double noundef %y, double noundef %x) {
  %r = call nsz double @llvm.atan2.f64(double %y, double %x)
  %c = fcmp olt double %r, 0.000000e+00
  ret i1 %c
}

declare double @llvm.atan2.f64(double, double) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
