; A lane that is off is poison, and has neither UB nor an access.

define <4 x i8> @src1(<4 x i8> noundef %a, <4 x i8> noundef %b, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.add.v4i8(<4 x i8> %a, <4 x i8> %b, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; EXPECT: correct
define <4 x i8> @tgt1(<4 x i8> noundef %a, <4 x i8> noundef %b, <4 x i1> noundef %m, i32 noundef %n) {
  %r = add <4 x i8> %a, %b
  ret <4 x i8> %r
}

define <4 x i8> @src2(<4 x i8> noundef %a, <4 x i8> noundef %b, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.udiv.v4i8(<4 x i8> %a, <4 x i8> %b, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; EXPECT: incorrect ub
define <4 x i8> @tgt2(<4 x i8> noundef %a, <4 x i8> noundef %b, <4 x i1> noundef %m, i32 noundef %n) {
  %r = udiv <4 x i8> %a, %b
  ret <4 x i8> %r
}

define i8 @src3(<4 x i8> noundef %a) {
  %r = call i8 @llvm.vp.reduce.umax.v4i8(i8 0, <4 x i8> %a, <4 x i1> splat (i1 true), i32 1)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt3(<4 x i8> noundef %a) {
  %r = extractelement <4 x i8> %a, i32 0
  ret i8 %r
}

define <4 x i8> @src4(ptr noundef %p) {
  %r = call <4 x i8> @llvm.vp.load.v4i8.p0(ptr align 1 %p, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i8> %r
}

; EXPECT: correct
define <4 x i8> @tgt4a(ptr noundef %p) {
  %r = call <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i64(ptr align 1 %p, i64 1, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i8> %r
}

; EXPECT: incorrect ub
define <4 x i8> @tgt4b(ptr noundef %p) {
  %r = load <4 x i8>, ptr %p, align 1
  ret <4 x i8> %r
}

define void @src5(ptr noundef %p, <4 x i8> noundef %a) {
  call void @llvm.masked.compressstore.v4i8(<4 x i8> %a, ptr %p, <4 x i1> <i1 false, i1 false, i1 true, i1 false>)
  ret void
}

; EXPECT: correct
define void @tgt5(ptr noundef %p, <4 x i8> noundef %a) {
  %x = extractelement <4 x i8> %a, i32 2
  store i8 %x, ptr %p
  ret void
}

define i32 @src6(i32 noundef %n) {
  %r = call i32 @llvm.experimental.get.vector.length.i32(i32 %n, i32 4, i1 false)
  ret i32 %r
}

; EXPECT: incorrect value
define i32 @tgt6(i32 noundef %n) {
  %r = call i32 @llvm.umin.i32(i32 %n, i32 4)
  ret i32 %r
}
