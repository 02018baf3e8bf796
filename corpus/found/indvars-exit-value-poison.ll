; passes: indvars
; expect: miscompile
; why: The source returns 0 and the target poison.
; llvm: 19.1.7
; origin: seed 11, case 5338, profile loop
; lines: 15
; format: 1

define i8 @f(i8 %x, i8 %y) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ %y, %entry ], [ %v4, %bb2 ]
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb2 ]
  %v2 = icmp ne i8 %v0, 0
  br i1 %v2, label %bb2, label %bb3

bb2:
  %v3 = add i8 %x, %v1
  %v4 = add i8 %v0, 1
  br label %bb1

bb3:
  ret i8 %v1
}
