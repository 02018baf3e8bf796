; An undef mask lane was undef.

; EXPECT llvm=15,16,19,22: correct
define <1 x i8> @src(<1 x i8> %v) {
  %r = shufflevector <1 x i8> %v, <1 x i8> %v, <1 x i32> undef
  ret <1 x i8> %r
}

; EXPECT llvm=15,16: incorrect
; EXPECT llvm=19,22: correct
define <1 x i8> @tgt(<1 x i8> %v) {
  ret <1 x i8> poison
}
