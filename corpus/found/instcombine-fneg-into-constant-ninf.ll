; passes: instcombine
; expect: miscompile
; why: The source returns NaN (0xfe00) and the target poison.
; llvm: 22.1.8
; origin: seed 2026, case 817529, mutated from floats.ll, @sign_4
; lines: 6
; format: 1

define half @f(half %x) {
entry:
  %v0 = fadd half 0xHFC00, %x
  %v1 = fneg ninf nsz half %v0
  ret half %v1
}
