; Copies of an undef lane need not agree.

define <2 x i8> @src1() {
  %s = shufflevector <2 x i8> undef, <2 x i8> poison, <2 x i32> zeroinitializer
  %t = and <2 x i8> %s, %s
  ret <2 x i8> %t
}

; EXPECT: unknown repeated-undef-lane
define <2 x i8> @tgt1() {
  ret <2 x i8> undef
}

; EXPECT: correct
define <2 x i8> @src2(<2 x i8> %x) {
  %s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %s
}

; EXPECT: incorrect
define <2 x i8> @tgt2(<2 x i8> %x) {
  ret <2 x i8> %x
}
