; passes: instcombine
; expect: miscompile
; why: The source returns <0, poison> and the target <poison, poison>. The runs first part at %v1, which is <0, poison> in the source and <poison, poison> in the target.
; llvm: 23.1.3
; lines: 6
; format: 1

define <vscale x 2 x i8> @f(<vscale x 2 x i8> %x, i8 %y) {
entry:
  %v0 = insertelement <vscale x 2 x i8> %x, i8 %y, i64 -1
  %v1 = insertelement <vscale x 2 x i8> %v0, i8 %y, i64 0
  ret <vscale x 2 x i8> %v1
}
