; Lanes and shuffles.

; EXPECT: correct
define i8 @src1(<2 x i8> %v, i8 %x, i8 noundef %i) {
  %w = insertelement <2 x i8> %v, i8 %x, i8 %i
  %r = extractelement <2 x i8> %w, i8 %i
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(<2 x i8> %v, i8 %x, i8 noundef %i) {
  ret i8 %x
}

; EXPECT: incorrect
define i8 @tgt1b(<2 x i8> %v, i8 %x, i8 noundef %i) {
  %w = insertelement <2 x i8> %v, i8 %x, i8 %i
  %r = extractelement <2 x i8> %w, i8 0
  ret i8 %r
}

; EXPECT: correct
define <2 x i8> @src2(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; EXPECT: correct
define <2 x i8> @tgt2a(<2 x i8> %v, <2 x i8> %w) {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %v, <2 x i8> %w
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @tgt2b(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}
