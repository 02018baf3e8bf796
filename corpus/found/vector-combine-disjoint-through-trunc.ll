; passes: vector-combine
; expect: miscompile
; why: The source returns <0, -1> and the target <0, poison>. The runs first part at %v2, which is <0, -1> in the source and <0, poison> in the target.
; llvm: 22.1.8
; origin: seed 2026, case 127638, mutated from vectors.ll, @lane_by_lane_23
; lines: 7
; format: 1

define <2 x i3> @f(<2 x i8> %x, <2 x i8> %y) {
entry:
  %v0 = trunc <2 x i8> %x to <2 x i3>
  %v1 = trunc <2 x i8> %y to <2 x i3>
  %v2 = or disjoint <2 x i3> %v0, %v1
  ret <2 x i3> %v2
}
