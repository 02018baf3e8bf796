; A NaN stays one when its payload is cut off.

; EXPECT: correct
define float @src(i1 noundef %c) {
  %s = select i1 %c, double undef, double 0x7FF0000000000001
  %r = fptrunc double %s to float
  ret float %r
}

; EXPECT: correct
define float @tgt1(i1 noundef %c) {
  ret float 0x7FF8000000000000
}

; EXPECT: incorrect
define float @tgt2(i1 noundef %c) {
  ret float 0xFFF0000000000000
}
