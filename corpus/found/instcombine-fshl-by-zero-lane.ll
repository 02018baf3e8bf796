; passes: instcombine
; expect: miscompile
; why: The source returns <0, 0, 0, 0> and the target <0, 0, poison, poison>.
; llvm: 23.1.3
; lines: 6
; format: 1

define <4 x i8> @f(<4 x i8> %x) {
entry:
  %v0 = call <4 x i8> @llvm.fshl.v4i8(<4 x i8> zeroinitializer, <4 x i8> %x, <4 x i8> <i8 1, i8 9, i8 0, i8 0>)
  ret <4 x i8> %v0
}

declare <4 x i8> @llvm.fshl.v4i8(<4 x i8>, <4 x i8>, <4 x i8>)
