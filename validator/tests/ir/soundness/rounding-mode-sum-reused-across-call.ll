; @set_mode may change the dynamic rounding mode, so the second sum may differ from the first.

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare void @set_mode() strictfp

define float @src(float noundef %a, float noundef %b) strictfp {
  %x = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @set_mode() strictfp
  %y = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %y
}

; EXPECT: incorrect
define float @tgt(float noundef %a, float noundef %b) strictfp {
  %x = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @set_mode() strictfp
  %y = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %x
}
