; No lane is on.

target triple = "x86_64-unknown-linux-gnu"

define float @src(float %s, <2 x float> %x) {
  ret float %s
}

; EXPECT: incorrect
define float @tgt(float %s, <2 x float> %x) {
  %r = call nnan float @llvm.vp.reduce.fadd.v2f32(float %s, <2 x float> %x, <2 x i1> zeroinitializer, i32 2)
  ret float %r
}

declare float @llvm.vp.reduce.fadd.v2f32(float, <2 x float>, <2 x i1>, i32) #0
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
