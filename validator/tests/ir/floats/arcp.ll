; Under `arcp` a division may become a product with the reciprocal.

; EXPECT: correct
define half @src1(half noundef %x) {
  %r = fdiv arcp half %x, 3.0
  ret half %r
}

; EXPECT: correct
define half @tgt1a(half noundef %x) {
  %r = fdiv  half %x, 3.0
  ret half %r
}

; EXPECT: correct
define half @tgt1b(half noundef %x) {
  %r = fmul arcp half %x, 0xH3555
  ret half %r
}

; EXPECT: correct
define half @src2(half noundef %x) {
  %r = fdiv half %x, 3.0
  ret half %r
}

; EXPECT: incorrect ub
define half @tgt2(half noundef %x) {
  %r = fdiv arcp half %x, 3.0
  ret half %r
}
