; A scalable vector is a fixed one for each `vscale` that the function allows.

define i64 @src1(i64 noundef %n) vscale_range(1,16) {
  %v = call i64 @llvm.vscale.i64()
  %r = urem i64 %n, %v
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt1a(i64 noundef %n) vscale_range(1,16) {
  %v = call i64 @llvm.vscale.i64()
  %m = add i64 %v, -1
  %r = and i64 %n, %m
  ret i64 %r
}

; EXPECT: incorrect value
define i64 @tgt1b(i64 noundef %n) vscale_range(1,16) {
  ret i64 0
}

define i64 @src2() {
  %v = call i64 @llvm.vscale.i64()
  %r = shl i64 %v, 1
  ret i64 %r
}

; EXPECT: bounded vscale
define i64 @tgt2() {
  %p = getelementptr <vscale x 2 x i8>, ptr null, i64 1
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define i8 @src3() vscale_range(2,4) {
  %s = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8()
  %r = extractelement <vscale x 2 x i8> %s, i32 3
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt3() vscale_range(2,4) {
  ret i8 3
}

define <vscale x 2 x i8> @src4(<vscale x 2 x i8> noundef %a, <vscale x 2 x i8> noundef %b) vscale_range(1,4) {
  %r = call <vscale x 2 x i8> @llvm.vector.splice.nxv2i8(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b, i32 -1)
  ret <vscale x 2 x i8> %r
}

; EXPECT: correct
define <vscale x 2 x i8> @tgt4a(<vscale x 2 x i8> noundef %a, <vscale x 2 x i8> noundef %b) vscale_range(1,4) {
  %r = call <vscale x 2 x i8> @llvm.vector.splice.right.nxv2i8(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b, i32 1)
  ret <vscale x 2 x i8> %r
}

; EXPECT: incorrect
define <vscale x 2 x i8> @tgt4b(<vscale x 2 x i8> noundef %a, <vscale x 2 x i8> noundef %b) vscale_range(1,4) {
  %r = call <vscale x 2 x i8> @llvm.vector.splice.left.nxv2i8(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b, i32 1)
  ret <vscale x 2 x i8> %r
}

define void @src5(ptr %p) vscale_range(1,4) {
  store <vscale x 2 x i8> splat (i8 1), ptr %p
  ret void
}

; EXPECT: incorrect memory
define void @tgt5(ptr %p) vscale_range(1,4) {
  store <2 x i8> splat (i8 1), ptr %p
  ret void
}
