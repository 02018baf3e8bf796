; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: hang
; why: still running after 0.6 s of CPU time
; llvm: 19.1.7
; origin: seed 19, case 957813, profile constexpr
; lines: 7
; format: 1

@g = external global i8

define i8 @f() {
entry:
  %v0 = lshr i8 1, ptrtoint (ptr @g to i8)
  %v1 = lshr i8 %v0, ptrtoint (ptr @g to i8)
  ret i8 %v1
}
