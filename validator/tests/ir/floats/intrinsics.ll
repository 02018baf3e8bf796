; Intrinsics.

; EXPECT: correct
define half @src1(half noundef %x, half noundef %y) {
  %r = call half @llvm.copysign.f16(half %x, half 1.0)
  ret half %r
}

; EXPECT: correct
define half @tgt1a(half noundef %x, half noundef %y) {
  %r = call half @llvm.fabs.f16(half %x)
  ret half %r
}

; EXPECT: incorrect
define half @tgt1b(half noundef %x, half noundef %y) {
  ret half %x
}

; EXPECT: correct
define half @src2(half noundef %x, half noundef %y) {
  %r = call half @llvm.minimum.f16(half %x, half %y)
  ret half %r
}

; EXPECT: correct
define half @tgt2a(half noundef %x, half noundef %y) {
  %r = call half @llvm.minimum.f16(half %y, half %x)
  ret half %r
}

; EXPECT: incorrect
define half @tgt2b(half noundef %x, half noundef %y) {
  %r = call half @llvm.minnum.f16(half %x, half %y)
  ret half %r
}

; EXPECT: correct
define half @src3(half noundef %x, half noundef %y) {
  %r = call half @llvm.round.f16(half 2.5)
  ret half %r
}

; EXPECT: correct
define half @tgt3a(half noundef %x, half noundef %y) {
  ret half 3.0
}

; EXPECT: incorrect
define half @tgt3b(half noundef %x, half noundef %y) {
  %r = call half @llvm.rint.f16(half 2.5)
  ret half %r
}

; EXPECT: correct
define half @src4(half noundef %x, half noundef %y) {
  %r = call half @llvm.sqrt.f16(half 9.0)
  ret half %r
}

; EXPECT: correct
define half @tgt4a(half noundef %x, half noundef %y) {
  ret half 3.0
}

; EXPECT: incorrect
define half @tgt4b(half noundef %x, half noundef %y) {
  ret half -3.0
}

; EXPECT: correct
define half @src5(half noundef %x, half noundef %y) {
  %r = call half @llvm.fmuladd.f16(half %x, half %x, half %y)
  ret half %r
}

; EXPECT: correct
define half @tgt5(half noundef %x, half noundef %y) {
  %r = call half @llvm.fma.f16(half %x, half %x, half %y)
  ret half %r
}

; EXPECT: correct
define half @src6(half noundef %x, half noundef %y) {
  %r = call half @llvm.fma.f16(half %x, half %x, half %y)
  ret half %r
}

; EXPECT: incorrect
define half @tgt6(half noundef %x, half noundef %y) {
  %r = call half @llvm.fmuladd.f16(half %x, half %x, half %y)
  ret half %r
}

; EXPECT: correct
define half @src7(half noundef %x, half noundef %y) {
  %r = call half @llvm.sin.f16(half 0.0)
  ret half %r
}

; EXPECT: correct
define half @tgt7(half noundef %x, half noundef %y) {
  ret half 0.0
}
