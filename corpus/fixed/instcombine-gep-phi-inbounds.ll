; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns null+1 and the target poison. The runs first part at %v3, which is null+1 in the source and poison in the target.
; llvm: 19.1.7
; origin: seed 19, case 682259, profile gep
; lines: 14
; format: 1

define ptr @f(ptr %p, i8 %x, i1 %c) {
entry:
  br i1 %c, label %bb1, label %bb2

bb1:
  %v0 = getelementptr inbounds i8, ptr %p, i64 -1
  br label %bb3

bb2:
  %v1 = getelementptr i8, ptr %p, i64 1
  br label %bb3

bb3:
  %v2 = phi ptr [ %v0, %bb1 ], [ %v1, %bb2 ]
  %v3 = getelementptr i8, ptr %v2, i8 %x
  ret ptr %v3
}
