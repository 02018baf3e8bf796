; passes: instcombine
; expect: miscompile
; undef-only: yes
; why: The source returns 1 and the target partly undef, such as 1.
; llvm: 22.1.8
; origin: seed 2026, case 217983, mutated from compare.ll, @bounds_18
; lines: 9
; format: 1

define i8 @f(i8 %x, i8 %y) {
entry:
  %v0 = call i8 @llvm.fshl.i8(i8 %y, i8 %x, i8 %x)
  %v1 = call i8 @llvm.cttz.i8(i8 %v0, i1 false)
  %v2 = shl i8 1, %v1
  ret i8 %v2
}

declare i8 @llvm.fshl.i8(i8, i8, i8)

declare i8 @llvm.cttz.i8(i8, i1)
