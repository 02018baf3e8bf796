; passes: ipsccp
; expect: miscompile
; why: The source returns @f+128 and the target @g. The runs first part at %v0, which is @f+128 in the source and @g in the target.
; llvm: 23.1.3
; lines: 15
; format: 1

define ptr @f() {
entry:
  %v0 = call ptr @next()
  %v1 = icmp eq ptr %v0, @g
  call void @llvm.assume(i1 %v1)
  ret ptr %v0
}

define ptr @f1() {
entry:
  %v0 = call ptr @f()
  ret ptr %v0
}

declare ptr @next()

@g = external global i8

declare void @llvm.assume(i1)
