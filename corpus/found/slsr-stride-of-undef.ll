; passes: slsr
; expect: miscompile
; undef-only: yes
; why: The source returns partly undef, such as 0 and the target partly undef, such as 1. No other choice of the source matches either.
; llvm: 23.1.3
; lines: 7
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = mul i8 %x, %x
  %v1 = add i8 %x, 1
  %v2 = mul i8 %x, %v1
  ret i8 %v2
}
