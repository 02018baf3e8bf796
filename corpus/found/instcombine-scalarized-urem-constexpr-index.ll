; passes: instcombine
; expect: miscompile
; why: The target has UB where the source has none: a division by zero or poison.
; llvm: 22.1.8
; origin: seed 2026, case 1135898, mutated from vectors.ll, @lane_by_lane_5
; lines: 7
; format: 1

define i8 @f(<2 x i8> %x) {
entry:
  %v0 = urem <2 x i8> %x, splat (i8 7)
  %v1 = extractelement <2 x i8> %v0, i8 ptrtoint (ptr @g to i8)
  ret i8 %v1
}

@g = external global i8
