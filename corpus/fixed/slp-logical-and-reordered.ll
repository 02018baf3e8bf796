; passes: slp-vectorizer
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns false and the target poison.
; llvm: 19.1.7
; origin: seed 19, case 49354, mutated from straight-lanes.ll, @all
; lines: 9
; format: 1

define i1 @f(i8 %x, i8 %y) {
entry:
  %v0 = icmp sgt i8 %x, 0
  %v1 = icmp sgt i8 %y, 0
  %v2 = select i1 %v0, i1 %v1, i1 false
  %v3 = select i1 %v2, i1 %v1, i1 false
  %v4 = and i1 %v3, %v0
  ret i1 %v4
}
