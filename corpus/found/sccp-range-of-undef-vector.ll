; passes: sccp
; expect: miscompile
; why: The source returns <undef, undef> and the target <partly undef, such as 0, partly undef, such as 0>.
; llvm: 22.1.8
; origin: seed 2026, case 782871, mutated from switches.ll, @of_mask
; lines: 14
; format: 1

define <2 x i8> @f(i8 %x) {
entry:
  switch i8 %x, label %bb2 [
    i8 0, label %bb1
    i8 1, label %bb3
  ]

bb1:
  br label %bb3

bb2:
  br label %bb3

bb3:
  %v0 = phi <2 x i8> [ undef, %bb1 ], [ splat (i8 1), %bb2 ], [ zeroinitializer, %entry ]
  ret <2 x i8> %v0
}
