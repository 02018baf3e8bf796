; Conversions.

; EXPECT: correct
define i8 @src1(i8 noundef %x) {
  %f = sitofp i8 %x to half
  %r = fptosi half %f to i8
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i8 noundef %x) {
  ret i8 %x
}

; EXPECT: correct
define i14 @src2(i14 noundef %x) {
  %f = sitofp i14 %x to half
  %r = fptosi half %f to i14
  ret i14 %r
}

; EXPECT: incorrect
define i14 @tgt2(i14 noundef %x) {
  ret i14 %x
}

; EXPECT: correct
define i8 @src3(half noundef %x) {
  %r = fptoui half %x to i8
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt3(half noundef %x) {
  %r = call i8 @llvm.fptoui.sat.i8.f16(half %x)
  ret i8 %r
}

; EXPECT: correct
define i8 @src4(half noundef %x) {
  %r = call i8 @llvm.fptoui.sat.i8.f16(half %x)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt4(half noundef %x) {
  %r = fptoui half %x to i8
  ret i8 %r
}

; EXPECT: correct
define float @src5(float noundef %x) {
  %h = fptrunc float %x to half
  %r = fpext half %h to float
  ret float %r
}

; EXPECT: incorrect
define float @tgt5(float noundef %x) {
  ret float %x
}
