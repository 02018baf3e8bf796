; passes: instcombine
; expect: crash
; why: invalid IR: Instruction does not dominate all uses!
; llvm: 23.1.3
; lines: 7
; format: 1

@g = external global i8

define i1 @f(i64 %x) {
entry:
  %v0 = getelementptr [1 x [2 x i8]], ptr @g, i64 0, i64 ptrtoint (ptr @g to i64), i64 %x
  %v1 = icmp eq ptr getelementptr (i8, ptr @g, i64 24), %v0
  ret i1 %v1
}
