; passes: instcombine
; expect: miscompile
; why: The source returns 0 and the target poison. The runs first part at %v2, which is 0 in the source and poison in the target.
; llvm: 22.1.8
; origin: seed 2026, case 652104, mutated from select.ll, @implied_5
; lines: 8
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = icmp slt i8 %x, 0
  %v1 = lshr i8 %x, ptrtoint (ptr @g to i8)
  %v2 = select i1 %v0, i8 %v1, i8 0
  ret i8 %v2
}

@g = external global i8
