; passes: loop-vectorize
; expect: miscompile
; why: Afterwards %p holds 0 in the source and poison in the target.
; llvm: 23.1.3
; origin: seed 30127, case 308964, mutated from vector-loops.ll, @second_counter
; lines: 15
; format: 1

define void @f(ptr %p, i8 %x, i8 %y) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v1 = phi i8 [ %x, %entry ], [ %v3, %bb1 ]
  %v2 = getelementptr i8, ptr %p, i8 %v0
  %v3 = add i8 %v1, %y
  store i8 %v1, ptr %v2, align 1
  %v4 = add i8 %v0, 1
  %v5 = icmp ult i8 %v4, 2
  br i1 %v5, label %bb1, label %bb2

bb2:
  ret void
}
