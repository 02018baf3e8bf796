; passes: jump-threading
; expect: miscompile
; why: The source has @use.i1(false) where the target has @use.i1(true). The runs first part at %v1, which is false in the source and true in the target.
; llvm: 23.1.3
; lines: 15
; format: 1

define i8 @f(i1 %c, i1 %d) {
entry:
  br i1 %c, label %bb1, label %bb3

bb1:
  %v0 = call i1 @llvm.abs.i1(i1 %d, i1 true)
  %v1 = freeze i1 %v0
  call void @use.i1(i1 %v1)
  br i1 %v1, label %bb2, label %bb3

bb2:
  ret i8 1

bb3:
  ret i8 0
}

declare i1 @llvm.abs.i1(i1, i1)

declare void @use.i1(i1)
