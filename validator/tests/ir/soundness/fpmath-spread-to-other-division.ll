; The second division was exact and may now be off by 2.5 ULP.

!0 = !{float 2.5}

define float @src(float %a, float %b, ptr %p) {
  %x = fdiv float %a, %b, !fpmath !0
  store float %x, ptr %p
  %y = fdiv float %b, %a
  ret float %y
}

; EXPECT: incorrect
define float @tgt(float %a, float %b, ptr %p) {
  %x = fdiv float %a, %b, !fpmath !0
  store float %x, ptr %p
  %y = fdiv float %b, %a, !fpmath !0
  ret float %y
}
