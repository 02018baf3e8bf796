; passes: vector-combine
; expect: miscompile
; why: The source returns <poison, 1, 1> and the target <poison, poison, poison>. The runs first part at %v1, which is <poison, 1, 1> in the source and <poison, poison, poison> in the target.
; llvm: 22.1.8
; origin: seed 2026, case 1001475, mutated from profile scalar
; lines: 6
; format: 1

define <3 x i8> @f(i24 %x) {
entry:
  %v0 = bitcast i24 %x to <3 x i8>
  %v1 = or disjoint <3 x i8> splat (i8 1), %v0
  ret <3 x i8> %v1
}
