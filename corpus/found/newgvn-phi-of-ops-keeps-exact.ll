; passes: newgvn
; expect: miscompile
; why: The source returns 0 and the target poison.
; llvm: 23.1.3
; lines: 13
; format: 1

define i8 @f(i8 %x, i8 %y, i1 %c) {
entry:
  %v0 = lshr exact i8 %x, %y
  call void @use.v3i8(i8 %v0)
  br i1 %c, label %bb2, label %bb1

bb1:
  br label %bb2

bb2:
  %v1 = phi i8 [ 0, %bb1 ], [ %x, %entry ]
  %v2 = lshr i8 %v1, %y
  ret i8 %v2
}

declare void @use.v3i8(i8)
