; passes: vector-combine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns <0, 0> and the target <poison, 0>.
; llvm: 19.1.7
; origin: seed 19, case 789179, mutated from vectors.ll, @scalar_work_4
; lines: 6
; format: 1

define <2 x i8> @f() {
entry:
  %v0 = insertelement <2 x i8> <i8 1, i8 0>, i8 1, i64 1
  %v1 = sdiv <2 x i8> zeroinitializer, %v0
  ret <2 x i8> %v1
}
