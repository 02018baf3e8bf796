; passes: instsimplify
; expect: miscompile
; why: The source returns 0.0 and the target -0.0.
; llvm: 23.1.3
; lines: 7
; format: 1

define half @f(half %x) {
entry:
  %v0 = fmul nnan half %x, f0x0000
  %v1 = call nsz half @llvm.fabs.f16(half %v0)
  ret half %v1
}

declare half @llvm.fabs.f16(half)
