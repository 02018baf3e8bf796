; Poison is per lane.

; EXPECT: correct
define <2 x i8> @src1(<2 x i8> %v) {
  %r = shl <2 x i8> %v, <i8 1, i8 8>
  ret <2 x i8> %r
}

; EXPECT: correct
define <2 x i8> @tgt1a(<2 x i8> %v) {
  %r = shl <2 x i8> %v, splat (i8 1)
  ret <2 x i8> %r
}

; EXPECT: incorrect poison
define <2 x i8> @tgt1b(<2 x i8> %v) {
  ret <2 x i8> poison
}

; EXPECT: correct
define i8 @src2(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
