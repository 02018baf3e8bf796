; passes: jump-threading
; expect: miscompile
; why: The target has UB where the source has none: a branch on poison or undef.
; llvm: 22.1.8
; origin: seed 2026, case 150577, mutated from branches.ll, @unfold_select
; lines: 17
; format: 1

define void @f(i2 %x, i1 %c, i1 %d) {
entry:
  br i1 %c, label %bb1, label %bb2

bb1:
  %v0 = select i1 %d, i2 %x, i2 0
  br label %bb2

bb2:
  %v1 = phi i2 [ %v0, %bb1 ], [ 0, %entry ]
  call void @use.i2()
  %v2 = icmp ne i2 %v1, 0
  br i1 %v2, label %bb3, label %bb4

bb3:
  ret void

bb4:
  ret void
}

declare void @use.i2()
