; Under `reassoc` the sides are compared as rational functions.

define float @src1(float %a, float %b, float %c) {
  %s = fadd reassoc float %a, %b
  %r = fadd reassoc float %s, %c
  ret float %r
}

; EXPECT: correct
define float @tgt1a(float %a, float %b, float %c) {
  %s = fadd reassoc float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}

; EXPECT: incorrect value
define float @tgt1b(float %a, float %b, float %c) {
  %s = fsub reassoc float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}

define float @src2(float noundef %a, float noundef %b, float noundef %c) {
  %x = fmul fast float %a, %c
  %y = fmul fast float %b, %c
  %r = fsub fast float %x, %y
  ret float %r
}

; EXPECT: correct
define float @tgt2(float noundef %a, float noundef %b, float noundef %c) {
  %s = fsub fast float %a, %b
  %r = fmul fast float %s, %c
  ret float %r
}

define float @src3(float noundef %a, float noundef %b) {
  %s = fadd reassoc nsz float %a, %b
  %r = fsub reassoc nsz float %s, %b
  ret float %r
}

; EXPECT: correct
define float @tgt3(float noundef %a, float noundef %b) {
  ret float %a
}

define float @src4(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd float %a, %b
  %r = fadd reassoc float %s, %c
  ret float %r
}

; EXPECT: unknown rewriting-flags
define float @tgt4(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd reassoc float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}

define float @src5(float noundef %a, float noundef %b, float noundef %c) {
  %p = fmul contract float %a, %b
  %r = fadd contract float %p, %c
  ret float %r
}

; EXPECT: correct
define float @tgt5(float noundef %a, float noundef %b, float noundef %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
