; passes: instcombine
; expect: miscompile
; why: The source returns NaN (0x7e00) and the target poison. The runs first part at %v2, which is NaN (0x7e00) in the source and poison in the target.
; llvm: 22.1.8
; origin: seed 2026, case 599444, mutated from floats.ll, @sign_7
; lines: 7
; format: 1

define half @f(half %x, half %y) {
entry:
  %v0 = fneg half %y
  %v1 = fadd half %y, %v0
  %v2 = fsub ninf nsz half %x, %v1
  ret half %v2
}
