; Under strictfp, rint rounds as the environment says.
; EXPECT @f: unknown library-call

declare double @rint(double)
define double @f(ptr %p, ptr %q, i32 %n) strictfp {
entry:
  %r = call double @rint(double 2.5) strictfp
  ret double %r
}

; TARGET
declare double @rint(double)
define double @f(ptr %p, ptr %q, i32 %n) strictfp {
entry:
  ret double 2.0
}
