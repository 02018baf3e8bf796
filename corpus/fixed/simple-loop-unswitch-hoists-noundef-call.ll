; passes: simple-loop-unswitch
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 5, case 80948, mutated from profile loop
; lines: 13
; format: 1

declare i8 @llvm.abs.i8(i8, i1)

define void @f(i8 %x, i1 %c) {
entry:
  br label %bb1

bb1:
  br i1 %c, label %bb2, label %bb3

bb2:
  %v0 = call i8 @llvm.abs.i8(i8 noundef %x, i1 false)
  %v1 = icmp ult i8 %x, %x
  br i1 %v1, label %bb1, label %bb3

bb3:
  ret void
}
