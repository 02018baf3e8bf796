; passes: early-cse
; expect: miscompile
; why: The source returns partly undef, such as 0 and the target undef.
; llvm: 22.1.8
; origin: seed 2026, case 766589, mutated from addresses.ll, @compared_7
; lines: 6
; format: 1

target datalayout = "E-p:32:32-i64:64-n32"

define i64 @f() {
entry:
  %v0 = ptrtoint ptr undef to i64
  ret i64 %v0
}
