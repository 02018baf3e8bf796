; passes: instcombine
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 1 and the target partly undef, such as 1.
; llvm: 22.1.8
; origin: seed 2026, case 355517, mutated from add-sub.ll, @negation_3
; lines: 7
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = sub i8 0, %x
  %v1 = and i8 %x, %v0
  %v2 = add i8 1, %v1
  ret i8 %v2
}
