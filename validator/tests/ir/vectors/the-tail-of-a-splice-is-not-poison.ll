; The LangRef makes it undef.
; EXPECT @f: unknown poison-mask

define i8 @f(<4 x i8> %a, <4 x i8> %b) {
  %v = call <4 x i8> @llvm.experimental.vp.splice.v4i8(<4 x i8> %a, <4 x i8> %b, i32 1, <4 x i1> splat (i1 true), i32 2, i32 2)
  %r = extractelement <4 x i8> %v, i64 3
  ret i8 %r
}

declare <4 x i8> @llvm.experimental.vp.splice.v4i8(<4 x i8>, <4 x i8>, i32, <4 x i1>, i32, i32)

; TARGET

define i8 @f(<4 x i8> %a, <4 x i8> %b) {
  ret i8 poison
}
