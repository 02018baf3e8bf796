; passes: newgvn
; expect: miscompile
; why: The target has UB where the source has none: an access outside the pointer's object.
; llvm: 22.1.8
; origin: seed 2026, case 572087, profile gep
; lines: 10
; format: 1

define i8 @f(ptr %p, ptr %q) {
entry:
  %v0 = icmp ne ptr %p, %q
  br i1 %v0, label %bb1, label %bb2

bb1:
  ret i8 0

bb2:
  %v1 = load i8, ptr %q, align 4
  ret i8 %v1
}
