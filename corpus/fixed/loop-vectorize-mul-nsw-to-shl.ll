; passes: loop-vectorize
; expect: miscompile
; why: The source returns false and the target poison.
; llvm: 22.1.2
; clean-on: 23
; origin: seed 12, case 2807, profile loop
; lines: 13
; format: 1

define i1 @f(i8 %x) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ %v3, %bb1 ], [ 0, %entry ]
  %v1 = mul nsw i8 %x, -128
  %v2 = icmp ult i8 %v1, %x
  %v3 = add i8 %v0, 1
  %v4 = icmp ne i8 %v3, 7
  br i1 %v4, label %bb1, label %bb2

bb2:
  ret i1 %v2
}
