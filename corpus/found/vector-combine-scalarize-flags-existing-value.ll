; passes: vector-combine
; expect: miscompile
; why: The source returns <-2, 0> and the target <poison, 0>. The runs first part at %v2, which is <-2, 0> in the source and <poison, 0> in the target.
; llvm: 22.1.8
; origin: seed 2026, case 814351, mutated from vectors.ll, @scalar_work_4
; lines: 7
; format: 1

define <2 x i8> @f(i8 %x) {
entry:
  %v0 = add i8 %x, %x
  %v1 = insertelement <2 x i8> zeroinitializer, i8 %v0, i64 0
  %v2 = add nuw <2 x i8> zeroinitializer, %v1
  ret <2 x i8> %v2
}
