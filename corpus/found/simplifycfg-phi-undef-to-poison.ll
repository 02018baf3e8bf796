; passes: simplifycfg
; expect: miscompile
; why: The source returns undef and the target poison.
; llvm: 22.1.8
; origin: seed 2026, case 996809, mutated from switches.ll, @linear
; lines: 14
; format: 1

define i1 @f(i1 %c, i8 %x) {
entry:
  switch i8 %x, label %bb2 [
    i8 0, label %bb3
    i8 1, label %bb1
  ]

bb1:
  br label %bb3

bb2:
  br label %bb3

bb3:
  %v0 = phi i1 [ undef, %bb1 ], [ %c, %bb2 ], [ %c, %entry ]
  ret i1 %v0
}
