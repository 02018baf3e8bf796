; passes: constraint-elimination
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns true and the target poison. The runs first part at %v2, which is true in the source and poison in the target.
; llvm: 19.1.7
; origin: seed 19, case 33666, mutated from ranges.ll, @chains_13
; lines: 7
; format: 1

define i1 @f(i8 %x, i8 %y) {
entry:
  %v0 = icmp sgt i8 %x, %y
  %v1 = icmp sge i8 %y, %x
  %v2 = or disjoint i1 %v0, %v1
  ret i1 %v2
}
