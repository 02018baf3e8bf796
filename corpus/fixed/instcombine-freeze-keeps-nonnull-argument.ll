; passes: instcombine
; expect: miscompile
; why: The source returns null and the target poison.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 611656, mutated from addresses.ll, @masked_1
; lines: 7
; format: 1

define ptr @f(ptr nonnull %p) {
entry:
  %v0 = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 0)
  %v1 = freeze ptr %v0
  ret ptr %v1
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
