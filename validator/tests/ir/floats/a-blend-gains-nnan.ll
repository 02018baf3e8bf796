; An intrinsic that only moves lanes has flags too.

target triple = "x86_64-unknown-linux-gnu"

define <4 x float> @src(<4 x float> %a, <4 x float> %b, <4 x float> %m) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> %m)
  ret <4 x float> %r
}

; EXPECT: incorrect
define <4 x float> @tgt(<4 x float> %a, <4 x float> %b, <4 x float> %m) {
  %r = call nnan <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> %m)
  ret <4 x float> %r
}

declare <4 x float> @llvm.x86.sse41.blendvps(<4 x float>, <4 x float>, <4 x float>) #0
attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
