; passes: early-cse
; expect: miscompile
; why: The source returns -128 and the target partly undef, such as -128.
; llvm: 22.1.8
; lines: 10
; format: 1

define i8 @f(i8 %x, i8 %y) {
entry:
  %v0 = icmp slt i8 %x, %y
  %v1 = select i1 %v0, i8 %x, i8 %y
  %v2 = icmp sgt i8 %x, %y
  %v3 = select i1 %v2, i8 %y, i8 %x
  %v4 = and i8 %v1, 0
  %v5 = or i8 %v4, %v3
  ret i8 %v5
}
