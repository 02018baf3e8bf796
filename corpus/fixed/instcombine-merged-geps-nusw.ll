; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns object1+9223372036854775807 and the target poison. The runs first part at %v1, which is object1+9223372036854775807 in the source and poison in the target.
; llvm: 19.1.7
; origin: seed 19, case 388879, mutated from addresses.ll, @merged_3
; lines: 7
; format: 1

define ptr @f(ptr %p) {
entry:
  %v0 = getelementptr i16, ptr %p, i64 1
  %v1 = getelementptr inbounds i8, ptr %v0, i64 ptrtoint (ptr @g to i64)
  ret ptr %v1
}

@g = external global i8
