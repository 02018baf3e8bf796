; Zeros have signs in each format.

; EXPECT: correct
define half @src1(half noundef %x) {
  %r = fadd half %x, 0.0
  ret half %r
}

; EXPECT: incorrect
define half @tgt1(half noundef %x) {
  ret half %x
}

; EXPECT: correct
define half @src2(half noundef %x) {
  %n = fneg half %x
  %r = fneg half %n
  ret half %r
}

; EXPECT: correct
define half @tgt2(half noundef %x) {
  ret half %x
}

; EXPECT: correct
define bfloat @src3(bfloat noundef %x) {
  %r = fadd bfloat %x, 0.0
  ret bfloat %r
}

; EXPECT: incorrect
define bfloat @tgt3(bfloat noundef %x) {
  ret bfloat %x
}

; EXPECT: correct
define bfloat @src4(bfloat noundef %x) {
  %n = fneg bfloat %x
  %r = fneg bfloat %n
  ret bfloat %r
}

; EXPECT: correct
define bfloat @tgt4(bfloat noundef %x) {
  ret bfloat %x
}

; EXPECT: correct
define float @src5(float noundef %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

; EXPECT: incorrect
define float @tgt5(float noundef %x) {
  ret float %x
}

; EXPECT: correct
define float @src6(float noundef %x) {
  %n = fneg float %x
  %r = fneg float %n
  ret float %r
}

; EXPECT: correct
define float @tgt6(float noundef %x) {
  ret float %x
}

; EXPECT: correct
define double @src7(double noundef %x) {
  %r = fadd double %x, 0.0
  ret double %r
}

; EXPECT: incorrect
define double @tgt7(double noundef %x) {
  ret double %x
}

; EXPECT: correct
define double @src8(double noundef %x) {
  %n = fneg double %x
  %r = fneg double %n
  ret double %r
}

; EXPECT: correct
define double @tgt8(double noundef %x) {
  ret double %x
}

; EXPECT: correct
define half @src9(half noundef %x) {
  %r = fadd half %x, -0.0
  ret half %r
}

; EXPECT: correct
define half @tgt9(half noundef %x) {
  ret half %x
}
