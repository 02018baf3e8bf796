; passes: instcombine
; expect: miscompile
; why: The target has UB where the source has none: a misaligned access.
; llvm: 22.1.8
; origin: seed 22, case 117509, profile memory
; lines: 7
; format: 1

target datalayout = "E-p:32:32-i64:64-n32"

define i64 @f(ptr %p) {
entry:
  %v0 = load { i64, i1 }, ptr %p, align 4
  %v1 = extractvalue { i64, i1 } %v0, 0
  ret i64 %v1
}
