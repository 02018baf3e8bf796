; It has no slack.
; EXPECT @f: incorrect

define double @f() {
  %r = call double @llvm.exp.f64(double 0.0)
  ret double %r
}

; TARGET

define double @f() {
  ret double 0x3FF0000000000004
}
