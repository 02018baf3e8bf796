; passes: instcombine
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 1 and the target partly undef, such as 1. The runs first part at %v1, which is partly undef, such as 0 in the source and partly undef, such as 1 in the target. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 84517, mutated from select.ll, @bit_test_6
; lines: 7
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = add i8 %x, 1
  %v1 = or i8 %v0, %x
  %v2 = or i8 %v1, 1
  ret i8 %v2
}
