; passes: correlated-propagation
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 0 and the target partly undef, such as 0.
; llvm: 22.1.8
; origin: seed 2026, case 352433, mutated from phis.ll, @into_freeze
; lines: 6
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = icmp slt i8 %x, 0
  %v1 = select i1 %v0, i8 %x, i8 0
  ret i8 %v1
}
