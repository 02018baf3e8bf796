; passes: loop-vectorize
; expect: miscompile
; why: The source returns 1 and the target poison.
; llvm: 23.1.3
; origin: seed 17023, case 554118, mutated from vector-loops.ll, @last_index
; lines: 16
; format: 1

define i8 @f(ptr %p, i8 %x) {
entry:
  br label %bb1

bb1:
  %v0 = phi i8 [ 0, %entry ], [ %v6, %bb1 ]
  %v1 = phi i8 [ %x, %entry ], [ %v5, %bb1 ]
  %v2 = getelementptr i8, ptr %p, i8 %v0
  %v3 = load i8, ptr %v2, align 1
  %v4 = icmp eq i8 %v3, 0
  %v5 = select i1 %v4, i8 %v0, i8 %v1
  %v6 = add i8 %v0, 1
  %v7 = icmp ult i8 %v6, 2
  br i1 %v7, label %bb1, label %bb2

bb2:
  ret i8 %v5
}
