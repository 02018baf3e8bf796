; The one that is subtracted from lacks the flag.
; EXPECT @f: unknown rewriting-flags

define float @f(float noundef %a, float noundef %b) {
  %t = fadd nnan reassoc float %a, %b
  %m = fadd nnan float %a, %b
  %r = fsub nnan reassoc float %m, %b
  ret float %r
}

; TARGET

define float @f(float noundef %a, float noundef %b) {
  ret float %a
}
