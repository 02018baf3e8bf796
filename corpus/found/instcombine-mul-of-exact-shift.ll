; passes: instcombine
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 0 and the target partly undef, such as 1.
; llvm: 23.1.3
; lines: 6
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = lshr exact i8 %x, 2
  %v1 = mul i8 %v0, 5
  ret i8 %v1
}
