; passes: vector-combine
; expect: miscompile
; why: The source returns <NaN (0x7e00), NaN (0x7e00)> and the target <NaN (0x7e00), 0.0>. The runs first part at %v2, which is <NaN (0x7e00), NaN (0x7e00)> in the source and <NaN (0x7e00), 0.0> in the target. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 1052599, profile scalar
; lines: 8
; format: 1

declare <2 x half> @llvm.minnum.v2f16(<2 x half>, <2 x half>)

define <2 x half> @f(<2 x half> %x) {
entry:
  %v0 = call <2 x half> @llvm.minnum.v2f16(<2 x half> %x, <2 x half> zeroinitializer)
  %v1 = call <2 x half> @llvm.minnum.v2f16(<2 x half> %x, <2 x half> zeroinitializer)
  %v2 = shufflevector <2 x half> %v0, <2 x half> %v1, <2 x i32> <i32 1, i32 1>
  ret <2 x half> %v2
}
