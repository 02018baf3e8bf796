; The flag allows them to be merged.
; EXPECT @f: unknown

define double @f(double noundef %x) {
  %t = fptrunc double %x to float
  %r = fpext float %t to double
  ret double %r
}

; TARGET

define double @f(double noundef %x) {
  %t = fptrunc reassoc contract double %x to float
  %r = fpext reassoc contract float %t to double
  ret double %r
}
