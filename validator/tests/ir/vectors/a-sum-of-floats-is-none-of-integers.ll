; `faddv` has no model.

target triple = "aarch64-linux-gnu"
define float @src(<4 x float> noundef %v) {
  %r = call float @llvm.aarch64.neon.faddv.f32.v4f32(<4 x float> %v)
  ret float %r
}

; EXPECT: unknown unknown-intrinsic
define float @tgt(<4 x float> noundef %v) {
  %i = bitcast <4 x float> %v to <4 x i32>
  %s = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %i)
  %r = bitcast i32 %s to float
  ret float %r
}

declare float @llvm.aarch64.neon.faddv.f32.v4f32(<4 x float>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
