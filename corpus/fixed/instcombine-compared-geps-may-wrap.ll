; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns true and the target false. The runs first part at %v2, which is true in the source and false in the target.
; llvm: 19.1.7
; origin: seed 19, case 354402, mutated from addresses.ll, @compared_5
; lines: 7
; format: 1

define i1 @f(ptr %p, ptr %q) {
entry:
  %v0 = getelementptr i8, ptr %p, i64 1
  %v1 = getelementptr i8, ptr %q, i64 1
  %v2 = icmp ult ptr %v1, %v0
  ret i1 %v2
}
