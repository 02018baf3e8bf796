; Addition commutes; these are attributes that clang -ffast-math sets.

define float @src(float noundef %x, float noundef %y) "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" {
  %r = fadd fast float %x, %y
  ret float %r
}

; EXPECT: correct
define float @tgt(float noundef %x, float noundef %y) "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" {
  %r = fadd fast float %y, %x
  ret float %r
}
