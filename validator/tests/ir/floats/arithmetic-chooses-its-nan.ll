; Arithmetic chooses its NaN.

; EXPECT: correct
define half @src1() {
  %r = fdiv half 0.0, 0.0
  ret half %r
}

; EXPECT: correct
define half @tgt1a() {
  ret half 0xH7E00
}

; EXPECT: correct
define half @tgt1b() {
  ret half 0xHFE00
}

; EXPECT: incorrect
define half @tgt1c() {
  ret half 0xH7C00
}

; EXPECT: correct
define half @src2(half noundef %x) {
  %r = fneg half %x
  ret half %r
}

; EXPECT: incorrect
define half @tgt2(half noundef %x) {
  %r = fsub half -0.0, %x
  ret half %r
}
