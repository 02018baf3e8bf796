; Factors that are congruent modulo a prime near 2^64 are not the same.

define double @src1(double noundef %x) {
  %r = fmul reassoc double %x, 0x43F0000000000000
  ret double %r
}

; EXPECT: unknown rewriting-flags
define double @tgt1(double noundef %x) {
  %r = fmul reassoc double %x, 59.0
  ret double %r
}
