; passes: instcombine
; expect: miscompile
; why: The source returns object1-3 and the target poison. The runs first part at %v2, which is object1-3 in the source and poison in the target.
; llvm: 23.1.3
; origin: seed 7023, case 235188, mutated from addresses.ll, @masked_2
; lines: 8
; format: 1

define ptr @f(ptr %p) {
entry:
  %v0 = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %v1 = getelementptr inbounds i8, ptr %v0, i64 -1
  %v2 = call ptr @llvm.ptrmask.p0.i64(ptr %v1, i64 0)
  ret ptr %v2
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
