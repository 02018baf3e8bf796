; passes: sccp
; expect: miscompile
; why: The source returns <16777217, 65536, 256> and the target <1, 1, 1>.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 212221, profile constexpr
; lines: 5
; format: 1

define <3 x i32> @f() {
entry:
  %v0 = bitcast <4 x i24> splat (i24 1) to <3 x i32>
  ret <3 x i32> %v0
}
