; A speculated atan2 may underflow.
; EXPECT @f: unknown transcendental

declare double @atan2(double, double) nounwind willreturn memory(errnomem: write)
define double @f(double noundef %x, double noundef %y, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %r = call double @atan2(double %x, double %y)
  ret double %r
b:
  ret double 0.0
}

; TARGET
declare double @atan2(double, double) nounwind willreturn memory(errnomem: write)
define double @f(double noundef %x, double noundef %y, i1 %c) {
entry:
  %r = call double @atan2(double %x, double %y)
  br i1 %c, label %a, label %b
a:
  ret double %r
b:
  ret double 0.0
}
