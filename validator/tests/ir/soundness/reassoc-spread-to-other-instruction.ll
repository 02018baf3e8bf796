; The fadds had no reassoc; with it later passes may change their result.

define float @src(float %a, float %b, float %c, ptr %p) {
  %m = fmul reassoc float %a, %a
  store float %m, ptr %p
  %x = fadd float %a, %b
  %y = fadd float %x, %c
  ret float %y
}

; EXPECT: incorrect
define float @tgt(float %a, float %b, float %c, ptr %p) {
  %m = fmul reassoc float %a, %a
  store float %m, ptr %p
  %x = fadd reassoc float %a, %b
  %y = fadd reassoc float %x, %c
  ret float %y
}
