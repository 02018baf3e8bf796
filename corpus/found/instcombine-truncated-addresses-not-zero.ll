; passes: instcombine
; expect: miscompile
; why: The source returns true and the target false.
; llvm: 23.1.3
; origin: seed 30127, case 20401, mutated from logic.ll, @two_values_1
; lines: 9
; format: 1

define i1 @f() {
entry:
  %v0 = icmp eq i8 ptrtoint (ptr @g1 to i8), 0
  %v1 = icmp eq i8 ptrtoint (ptr @g to i8), 0
  %v2 = select i1 %v0, i1 %v1, i1 false
  ret i1 %v2
}

@g = external global i8
@g1 = external global i8
