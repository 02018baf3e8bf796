; passes: instcombine
; expect: miscompile
; why: The source returns -8 and the target poison.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 173847, mutated from bit-counts.ll, @guarded_2
; lines: 9
; format: 1

define i4 @f(i8 %x) {
entry:
  %v0 = icmp ne i8 %x, 0
  %v1 = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  %v2 = trunc i8 %v1 to i4
  %v3 = select i1 %v0, i4 %v2, i4 -8
  ret i4 %v3
}

declare i8 @llvm.ctlz.i8(i8, i1)
