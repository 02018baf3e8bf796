; EXPECT @f: unknown float-exceptions
define i1 @f(double noundef %x) #0 {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 3) #0
  ret i1 %r
}

declare i1 @llvm.is.fpclass.f64(double, i32 immarg) #1

attributes #0 = { strictfp }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; TARGET
define i1 @f(double noundef %x) #0 {
  %r = fcmp uno double %x, 0.000000e+00
  ret i1 %r
}

attributes #0 = { strictfp }
