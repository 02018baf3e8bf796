; Only the first call became `minnum nsz`.

declare float @fminf(float, float) memory(none) nounwind willreturn
define float @src(float noundef nofpclass(nan) %x, float noundef nofpclass(nan) %y, ptr %o) {
  %m = call float @fminf(float %x, float %y)
  store float %m, ptr %o
  %r = call float @fminf(float -0.0, float -0.0)
  ret float %r
}

; EXPECT: unknown library-call
define float @tgt(float noundef nofpclass(nan) %x, float noundef nofpclass(nan) %y, ptr %o) {
  %m = call nsz float @llvm.minnum.f32(float %x, float %y)
  store float %m, ptr %o
  ret float 0.0
}

declare float @llvm.minnum.f32(float, float)
