; passes: tailcallelim
; expect: miscompile
; why: The source returns 127 and the target poison.
; llvm: 22.1.2
; clean-on: 23
; origin: seed 7, case 11277, profile ipo
; lines: 13
; format: 1

declare i8 @get.i8()

define i8 @f(i8 %x) {
entry:
  %v0 = icmp eq i8 %x, 0
  br i1 %v0, label %bb1, label %bb2

bb1:
  ret i8 0

bb2:
  %v1 = call i8 @get.i8()
  %v2 = call i8 @f(i8 %v1)
  %v3 = add nsw i8 %v2, %v1
  ret i8 %v3
}
