; passes: vector-combine
; expect: miscompile
; why: The source returns <1, 1, 1> and the target <0, 0, 0>. The runs first part at %v2, which is <1, 1, 1> in the source and <0, 0, 0> in the target.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 5, case 3019, profile scalar
; lines: 7
; format: 1

define <3 x i8> @f(<3 x i8> %x, <4 x i6> %y) {
entry:
  %v0 = shufflevector <4 x i6> %y, <4 x i6> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 1>
  %v1 = bitcast <4 x i6> %v0 to <3 x i8>
  %v2 = shufflevector <3 x i8> %v1, <3 x i8> %x, <3 x i32> <i32 5, i32 5, i32 5>
  ret <3 x i8> %v2
}
