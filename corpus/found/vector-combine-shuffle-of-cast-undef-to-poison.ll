; passes: vector-combine
; expect: miscompile
; why: The source returns <0, undef> and the target <0, poison>. The runs first part at %v1, which is <0, undef> in the source and <0, poison> in the target.
; llvm: 22.1.8
; origin: seed 2026, case 291406, mutated from vectors.ll, @shuffles_11
; lines: 6
; format: 1

define <2 x i8> @f(<2 x i1> %x) {
entry:
  %v0 = zext <2 x i1> %x to <2 x i8>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %v1
}
