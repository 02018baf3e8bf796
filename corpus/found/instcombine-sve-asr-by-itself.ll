; passes: instcombine
; expect: miscompile
; why: The source returns <0, 0, 0, -1> and the target <0, 0, 0, 0>.
; llvm: 22.1.8
; format: 1

target triple = "aarch64-unknown-linux-gnu"

define <vscale x 4 x i32> @f(<vscale x 4 x i32> %x) vscale_range(1,1) "target-features"="+sve" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.asr.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %x, <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %r
}
