; Reductions.

; EXPECT: correct
define i8 @src1(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = add i8 %a, %b
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v)
  ret i8 %r
}

; EXPECT: correct
define i1 @src2(<4 x i1> %v) {
  %r = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> %v)
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt2a(<4 x i1> %v) {
  %b = bitcast <4 x i1> %v to i4
  %r = icmp eq i4 %b, -1
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt2b(<4 x i1> %v) {
  %r = call i1 @llvm.vector.reduce.umax.v4i1(<4 x i1> %v)
  ret i1 %r
}
