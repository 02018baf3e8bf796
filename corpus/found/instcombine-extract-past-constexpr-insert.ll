; passes: instcombine
; expect: miscompile
; why: The source returns 0 and the target 1. The runs first part at %v1, which is 0 in the source and 1 in the target.
; llvm: 22.1.8
; origin: seed 2026, case 757113, mutated from vectors.ll, @lane_by_lane_6
; lines: 7
; format: 1

define i8 @f(i8 %x, <2 x i8> %y) {
entry:
  %v0 = insertelement <2 x i8> %y, i8 %x, i8 ptrtoint (ptr @g to i8)
  %v1 = extractelement <2 x i8> %v0, i64 0
  ret i8 %v1
}

@g = external global i8
