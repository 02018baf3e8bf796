; EXPECT @f: incorrect
define double @f(double %a, double %b) #0 {
  %r = call double @llvm.experimental.constrained.fadd.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") #0
  ret double %r
}

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata) #1

attributes #0 = { strictfp }
attributes #1 = { nocallback nofree nosync nounwind strictfp willreturn memory(inaccessiblemem: readwrite) }
; TARGET
define double @f(double %a, double %b) #0 {
  %r = call double @llvm.experimental.constrained.fadd.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") #2
  ret double %r
}

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata) #1

attributes #0 = { strictfp memory(none) }
attributes #1 = { nocallback nofree nosync nounwind strictfp willreturn memory(inaccessiblemem: readwrite) }
attributes #2 = { strictfp }
