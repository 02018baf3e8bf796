; All lanes are undef, whichever the mask picks.
; EXPECT @f: unknown poison-mask

define <2 x i8> @f() {
  ret <2 x i8> splat (i8 1)
}

; TARGET

define <2 x i8> @f() {
  %r = call <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8> splat (i8 1), <2 x i1> <i1 undef, i1 true>, <2 x i8> splat (i8 1))
  ret <2 x i8> %r
}

declare <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8>, <2 x i1>, <2 x i8>) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
