; passes: instsimplify
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The target has UB where the source has none: an assumption is false. The runs first part at %v1, which is true in the source and false in the target.
; llvm: 19.1.7
; origin: seed 19, case 9320, mutated from floats.ll, @compared_4
; lines: 9
; format: 1

define half @f(half %x) {
entry:
  %v0 = call half @llvm.fabs.f16(half %x)
  %v1 = fcmp ogt half %v0, 0xH0000
  call void @llvm.assume(i1 %v1)
  ret half %v0
}

declare half @llvm.fabs.f16(half)

declare void @llvm.assume(i1)
