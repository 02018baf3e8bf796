; The source may not approximate.
; EXPECT @f: unknown library-call

declare double @tgamma(double) memory(none) nounwind willreturn

define double @f(double %x) {
  %r = call  double @tgamma(double %x)
  ret double %r
}

; TARGET

declare double @tgamma(double) memory(none) nounwind willreturn

define double @f(double %x) {
  %s = call afn double @tgamma(double %x)
  ret double %s
}
