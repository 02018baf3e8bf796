; passes: instcombine
; expect: miscompile
; why: The target has UB where the source has none: a misaligned access.
; llvm: 23.1.3
; lines: 6
; format: 1

define <2 x i8> @f(<2 x i8> %x, ptr dereferenceable(64) %p, <2 x i1> %y) {
entry:
  %v0 = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 2 %p, <2 x i1> %y, <2 x i8> %x)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>)
