; passes: vector-combine
; expect: miscompile
; why: The source returns <false, false> and the target <false, poison>. The runs first part at %v4, which is <false, false> in the source and <false, poison> in the target.
; llvm: 22.1.8
; origin: seed 2026, case 1109015, mutated from vectors.ll, @shuffled_operands_7
; lines: 9
; format: 1

define <2 x i1> @f(<2 x i8> %x) {
entry:
  %v0 = trunc <2 x i8> %x to <2 x i1>
  %v1 = shufflevector <2 x i1> %v0, <2 x i1> zeroinitializer, <2 x i32> <i32 1, i32 0>
  %v2 = sext <2 x i1> %v1 to <2 x i8>
  %v3 = trunc nuw <2 x i8> %v2 to <2 x i1>
  %v4 = shufflevector <2 x i1> %v3, <2 x i1> zeroinitializer, <2 x i32> <i32 1, i32 0>
  ret <2 x i1> %v4
}
