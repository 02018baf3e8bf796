; passes: speculative-execution
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 23.1.3
; lines: 10
; format: 1

define void @f(i1 %c) {
entry:
  br i1 %c, label %bb2, label %bb1

bb1:
  %v0 = call noundef i8 @llvm.cttz.i8(i8 0, i1 true)
  br label %bb2

bb2:
  ret void
}

declare i8 @llvm.cttz.i8(i8, i1)
