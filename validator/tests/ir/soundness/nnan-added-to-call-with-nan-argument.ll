; Under nnan a NaN argument makes the result poison, even if the result is no NaN.

declare nofpclass(nan) float @k(float) memory(none) nounwind willreturn

define float @src(float noundef %x) {
  %r = call float @k(float %x)
  ret float %r
}

; EXPECT: incorrect
define float @tgt(float noundef %x) {
  %r = call nnan float @k(float %x)
  ret float %r
}
