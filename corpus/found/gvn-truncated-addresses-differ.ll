; passes: gvn
; expect: miscompile
; why: The source returns false and the target true.
; llvm: 23.1.3
; lines: 8
; format: 1

target datalayout = "e-p:64:64:64:32-i64:64-n32:64"

define i1 @f() {
entry:
  %v0 = icmp ne i32 ptrtoint (ptr @g to i32), ptrtoint (ptr @g1 to i32)
  ret i1 %v0
}

@g = external global i32
@g1 = external global i8
