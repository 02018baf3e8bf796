define i8 @src(i8 noundef %x) {
  %i = insertelement <vscale x 16 x i8> poison, i8 %x, i64 0
  %v = shufflevector <vscale x 16 x i8> %i, <vscale x 16 x i8> poison, <vscale x 16 x i32> zeroinitializer
  %r = call i8 @llvm.aarch64.sve.eorv.nxv16i8(<vscale x 16 x i1> splat (i1 true), <vscale x 16 x i8> %v)
  ret i8 %r
}

declare i8 @llvm.aarch64.sve.eorv.nxv16i8(<vscale x 16 x i1>, <vscale x 16 x i8>)

; EXPECT: correct
define i8 @even(i8 noundef %x) {
  ret i8 0
}
