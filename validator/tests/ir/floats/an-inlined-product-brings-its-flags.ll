; It only looks like the dead one.

define internal float @product(float %x, float %y) {
  %r = fmul fast float %x, %y
  ret float %r
}

define float @src(float %x, float %y) {
  %dead = fmul float %x, %y
  %r = call float @product(float %x, float %y)
  ret float %r
}

; EXPECT: unknown rewriting-flags
define float @tgt(float %x, float %y) {
  %r = fmul fast float %x, %y
  ret float %r
}
