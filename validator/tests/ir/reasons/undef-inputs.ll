; Each use of undef doubles the terms that follow it.

define i32 @src(i32 %s0) {
  %s1 = mul nsw i32 %s0, %s0
  %s2 = mul nsw i32 %s1, %s1
  %s3 = mul nsw i32 %s2, %s2
  %s4 = mul nsw i32 %s3, %s3
  %s5 = mul nsw i32 %s4, %s4
  %s6 = mul nsw i32 %s5, %s5
  %s7 = mul nsw i32 %s6, %s6
  %s8 = mul nsw i32 %s7, %s7
  %s9 = mul nsw i32 %s8, %s8
  %s10 = mul nsw i32 %s9, %s9
  %s11 = mul nsw i32 %s10, %s10
  %s12 = mul nsw i32 %s11, %s11
  %s13 = mul nsw i32 %s12, %s12
  %s14 = mul nsw i32 %s13, %s13
  %s15 = mul nsw i32 %s14, %s14
  %s16 = mul nsw i32 %s15, %s15
  ret i32 %s16
}

; EXPECT smt-to=300: unknown undef-inputs
define i32 @tgt(i32 %s0) {
  %s1 = mul nsw i32 %s0, %s0
  %s2 = mul nsw i32 %s1, %s1
  %s3 = mul nsw i32 %s2, %s2
  %s4 = mul nsw i32 %s3, %s3
  %s5 = mul nsw i32 %s4, %s4
  %s6 = mul nsw i32 %s5, %s5
  %s7 = mul nsw i32 %s6, %s6
  %s8 = mul nsw i32 %s7, %s7
  %s9 = mul nsw i32 %s8, %s8
  %s10 = mul nsw i32 %s9, %s9
  %s11 = mul nsw i32 %s10, %s10
  %s12 = mul nsw i32 %s11, %s11
  %s13 = mul nsw i32 %s12, %s12
  %s14 = mul nsw i32 %s13, %s13
  %s15 = mul nsw i32 %s14, %s14
  %s16 = mul i32 %s15, %s15
  %r = add i32 %s16, 0
  ret i32 %r
}
