; The sign is open only between two zeros.
; EXPECT @f: incorrect

declare double @fmin(double,double)
define double @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = call double @fmin(double -0.0, double 1.0)
  ret double %r
}

; TARGET
declare double @fmin(double,double)
define double @f(ptr %p, ptr %q, i32 %n) {
entry:
  ret double 0.0
}
