; A processor's intrinsic has its generic equal, or is an unknown callee.

declare <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8>, <16 x i8>)
declare <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64>, i32)
declare <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64>) memory(none) nounwind willreturn
declare <vscale x 2 x i8> @llvm.aarch64.sve.add.nxv2i8(<vscale x 2 x i1>, <vscale x 2 x i8>, <vscale x 2 x i8>)

define <16 x i8> @src1(<16 x i8> noundef %a) {
  %r = call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> %a, <16 x i8> %a)
  ret <16 x i8> %r
}

; EXPECT: correct
define <16 x i8> @tgt1(<16 x i8> noundef %a) {
  ret <16 x i8> %a
}

define <2 x i64> @src2(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64> %a, i32 64)
  ret <2 x i64> %r
}

; EXPECT: correct
define <2 x i64> @tgt2(<2 x i64> %a) {
  ret <2 x i64> zeroinitializer
}

define <2 x i64> @src3(<2 x i64> %a) {
  ret <2 x i64> zeroinitializer
}

; EXPECT: unknown target-lanes
define <2 x i64> @tgt3(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64> %a, i32 64)
  ret <2 x i64> %r
}

define <2 x i64> @src4(<2 x i64> noundef %a) {
  %x = call <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> %a)
  %y = call <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> %a)
  ret <2 x i64> %y
}

; EXPECT: correct
define <2 x i64> @tgt4a(<2 x i64> noundef %a) {
  %x = call <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> %a)
  ret <2 x i64> %x
}

; EXPECT: unknown unknown-intrinsic
define <2 x i64> @tgt4b(<2 x i64> noundef %a) {
  ret <2 x i64> %a
}

define <vscale x 2 x i8> @src5(<vscale x 2 x i1> noundef %m, <vscale x 2 x i8> noundef %a, <vscale x 2 x i8> noundef %b) vscale_range(1,4) {
  %r = call <vscale x 2 x i8> @llvm.aarch64.sve.add.nxv2i8(<vscale x 2 x i1> %m, <vscale x 2 x i8> %a, <vscale x 2 x i8> %b)
  ret <vscale x 2 x i8> %r
}

; EXPECT: correct
define <vscale x 2 x i8> @tgt5a(<vscale x 2 x i1> noundef %m, <vscale x 2 x i8> noundef %a, <vscale x 2 x i8> noundef %b) vscale_range(1,4) {
  %s = add <vscale x 2 x i8> %a, %b
  %r = select <vscale x 2 x i1> %m, <vscale x 2 x i8> %s, <vscale x 2 x i8> %a
  ret <vscale x 2 x i8> %r
}

; EXPECT: incorrect value
define <vscale x 2 x i8> @tgt5b(<vscale x 2 x i1> noundef %m, <vscale x 2 x i8> noundef %a, <vscale x 2 x i8> noundef %b) vscale_range(1,4) {
  %r = add <vscale x 2 x i8> %a, %b
  ret <vscale x 2 x i8> %r
}
