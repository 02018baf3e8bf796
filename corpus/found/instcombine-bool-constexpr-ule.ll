; passes: instcombine
; expect: miscompile
; why: The source returns true and the target false.
; llvm: 22.1.8
; origin: seed 2026, case 525597, mutated from vectors.ll, @scalar_work_6
; lines: 6
; format: 1

define i1 @f() {
entry:
  %v0 = icmp ule i1 ptrtoint (ptr @g to i1), true
  ret i1 %v0
}

@g = external global i8
