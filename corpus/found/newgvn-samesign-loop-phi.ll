; passes: newgvn
; expect: hang
; why: still running after 0.6 s of CPU time
; llvm: 22.1.8
; origin: seed 2026, case 404904, profile loop
; lines: 13
; format: 1

define void @f(i8 %x, i8 %y) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ %x, %entry ], [ %v2, %bb2 ]
  %v1 = icmp samesign slt i8 %v0, 0
  br i1 %v1, label %bb2, label %bb3

bb2:
  %v2 = or i8 %y, %v0
  br label %bb1

bb3:
  ret void
}
