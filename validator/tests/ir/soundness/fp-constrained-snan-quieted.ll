; A constrained operation always returns a quiet NaN, and the target returns a signaling %x as it is.

declare float @llvm.experimental.constrained.fmul.f32(float, float, metadata, metadata)

define float @src(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %x, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

; EXPECT: incorrect
define float @tgt(float noundef %x) strictfp {
  ret float %x
}
