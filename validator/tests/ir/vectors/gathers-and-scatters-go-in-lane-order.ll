; Gathers and scatters go in lane order.

; EXPECT: correct
define void @src1(<2 x ptr> noundef %v) {
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %v, <2 x i1> splat (i1 true))
  ret void
}

; EXPECT: correct
define void @tgt1a(<2 x ptr> noundef %v) {
  %p = extractelement <2 x ptr> %v, i32 0
  %q = extractelement <2 x ptr> %v, i32 1
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; EXPECT: incorrect
define void @tgt1b(<2 x ptr> noundef %v) {
  %p = extractelement <2 x ptr> %v, i32 0
  %q = extractelement <2 x ptr> %v, i32 1
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret void
}

; EXPECT: correct
define i8 @src2(<2 x ptr> noundef %v) {
  %g = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %v, <2 x i1> <i1 false, i1 true>, <2 x i8> poison)
  %r = extractelement <2 x i8> %g, i32 1
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2a(<2 x ptr> noundef %v) {
  %p = extractelement <2 x ptr> %v, i32 0
  %q = extractelement <2 x ptr> %v, i32 1
  %r = load i8, ptr %q
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2b(<2 x ptr> noundef %v) {
  %p = extractelement <2 x ptr> %v, i32 0
  %q = extractelement <2 x ptr> %v, i32 1
  %r = load i8, ptr %p
  ret i8 %r
}
