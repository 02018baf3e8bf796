; passes: instcombine
; expect: miscompile
; why: The source returns 0.0 and the target -0.0. The runs first part at %v0, which is 0.0 in the source and -0.0 in the target.
; llvm: 23.1.3
; lines: 7
; format: 1

define half @f(i1 %c) {
entry:
  %v0 = uitofp nsz i1 %c to half
  %v1 = call half @llvm.fabs.f16(half %v0)
  ret half %v1
}

declare half @llvm.fabs.f16(half)
