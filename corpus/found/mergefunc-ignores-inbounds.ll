; passes: mergefunc
; expect: miscompile
; why: The target has UB where the source has none: an access through a poison or undef pointer.
; llvm: 22.1.8
; origin: seed 2026, case 21251, mutated from profile ipo
; lines: 12
; format: 1

define i8 @f(ptr %p) {
entry:
  %v0 = getelementptr inbounds i8, ptr %p, i64 1
  %v1 = load i8, ptr %v0, align 1
  ret i8 %v1
}

define i8 @f1(ptr %p) {
entry:
  %v0 = getelementptr i8, ptr %p, i64 1
  %v1 = load i8, ptr %v0, align 1
  ret i8 %v1
}
