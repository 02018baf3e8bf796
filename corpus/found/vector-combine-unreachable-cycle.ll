; passes: vector-combine
; expect: hang
; why: still running after 0.6 s of CPU time
; llvm: 22.1.8
; origin: seed 2026, case 20867, mutated from vectors.ll, @inserted_2
; lines: 9
; format: 1

define <2 x i8> @f(<2 x i8> %x) {
entry:
  %v0 = extractelement <2 x i8> %x, i64 0
  %v1 = insertelement <2 x i8> %x, i8 %v0, i64 0
  ret <2 x i8> %v1

bb1:
  %v2 = insertelement <2 x i8> %v2, i8 %v0, i64 0
  ret <2 x i8> %v2
}
