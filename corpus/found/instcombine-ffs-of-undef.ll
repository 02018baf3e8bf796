; passes: instcombine
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 0 and the target partly undef, such as 0.
; llvm: 22.1.8
; origin: seed 2026, case 39786, mutated from library.ll, @first_set
; lines: 6
; format: 1

define i32 @f(i32 %x) {
entry:
  %v0 = call i32 @ffs(i32 %x)
  ret i32 %v0
}

declare i32 @ffs(i32)
