; passes: correlated-propagation
; expect: miscompile
; why: The source returns <undef, undef> and the target <1, poison>.
; llvm: 22.1.8
; origin: seed 2026, case 208114, mutated from phis.ll, @into_freeze
; lines: 9
; format: 1

define <2 x i2> @f(i1 %c) {
entry:
  br i1 %c, label %bb2, label %bb1

bb1:
  br label %bb2

bb2:
  %v0 = phi <2 x i2> [ <i2 1, i2 poison>, %bb1 ], [ undef, %entry ]
  ret <2 x i2> %v0
}
