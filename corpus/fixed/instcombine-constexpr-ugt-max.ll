; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns false and the target true. The runs first part at %v0, which is false in the source and true in the target.
; llvm: 19.1.7
; origin: seed 19, case 1079730, mutated from profile scalar
; lines: 6
; format: 1

@g = external global i8, align 16

define i1 @f() {
entry:
  %v0 = icmp ugt i2 ptrtoint (ptr @g to i2), -1
  ret i1 %v0
}
