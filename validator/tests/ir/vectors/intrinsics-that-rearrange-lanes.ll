; Intrinsics that rearrange lanes.

; EXPECT: correct
define <4 x i8> @src1(<2 x i8> %v, <2 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %v, <2 x i8> %w)
  ret <4 x i8> %r
}

; EXPECT: correct
define <4 x i8> @tgt1a(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x i8> %r
}

; EXPECT: incorrect
define <4 x i8> @tgt1b(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i8> %r
}

; EXPECT: correct
define <4 x i8> @src2(<2 x i8> %v, <2 x i8> %w) {
  %a = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> poison, <2 x i8> %v, i64 2)
  %r = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> %a, <2 x i8> %w, i64 0)
  ret <4 x i8> %r
}

; EXPECT: correct
define <4 x i8> @tgt2a(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  ret <4 x i8> %r
}

; EXPECT: incorrect
define <4 x i8> @tgt2b(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i8> %r
}

; EXPECT: correct
define <2 x i8> @src3(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x i8> %r
}

; EXPECT: correct
define <2 x i8> @tgt3a(<4 x i8> %v) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 2)
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @tgt3b(<4 x i8> %v) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 0)
  ret <2 x i8> %r
}

; EXPECT: correct
define <2 x i1> @src4() {
  %r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 254, i8 255)
  ret <2 x i1> %r
}

; EXPECT: correct
define <2 x i1> @tgt4a() {
  ret <2 x i1> <i1 true, i1 false>
}

; EXPECT: incorrect
define <2 x i1> @tgt4b() {
  %r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 255, i8 255)
  ret <2 x i1> %r
}
