; Only an `nsz` that replaces the call counts.
; EXPECT @f: incorrect

declare double @fmin(double, double)

define double @f(ptr %p, double %y) {
  %u = fneg nsz double %y
  store double %u, ptr %p, align 8
  %r = call double @fmin(double 0.0, double 1.0)
  ret double %r
}

; TARGET

declare double @fmin(double, double)

define double @f(ptr %p, double %y) {
  %u = fneg nsz double %y
  store double %u, ptr %p, align 8
  ret double -0.0
}
