; All of the result is then undef.
; EXPECT @f: correct

define <2 x i8> @f() {
  %r = call <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8> <i8 1, i8 2>, <2 x i1> <i1 undef, i1 true>, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}

declare <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8>, <2 x i1>, <2 x i8>)

; TARGET

define <2 x i8> @f() {
  ret <2 x i8> <i8 7, i8 7>
}
