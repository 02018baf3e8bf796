; passes: instcombine
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 20 and the target partly undef, such as 20.
; llvm: 22.1.8
; origin: seed 2026, case 33753, mutated from min-max.ll, @saturating_1
; lines: 8
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = ashr i8 %x, 4
  %v1 = mul i8 %v0, %v0
  %v2 = call i8 @llvm.uadd.sat.i8(i8 20, i8 %v1)
  ret i8 %v2
}

declare i8 @llvm.uadd.sat.i8(i8, i8)
