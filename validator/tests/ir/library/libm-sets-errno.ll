; A function of libm is its intrinsic, but for `errno`.

declare float @sqrtf(float)

define float @src1(float noundef %x) {
  %r = call float @sqrtf(float %x) memory(none)
  ret float %r
}

; EXPECT: correct
define float @tgt1(float noundef %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}

define float @src2(float noundef %x) {
  %r = call float @sqrtf(float %x)
  ret float %r
}

; EXPECT: incorrect memory
define float @tgt2(float noundef %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
