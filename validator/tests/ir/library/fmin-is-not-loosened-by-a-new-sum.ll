; The flag is on another operation.

declare float @fminf(float, float) memory(none) nounwind willreturn
define float @src(float noundef nofpclass(nan) %x, float noundef %y) {
  %r = call float @fminf(float %x, float %x)
  ret float %r
}

; EXPECT: unknown library-call
define float @tgt(float noundef nofpclass(nan) %x, float noundef %y) {
  %d = fadd nsz float %y, 1.0
  %r = fadd float %x, 0.0
  ret float %r
}
