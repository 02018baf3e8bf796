; passes: attributor
; expect: miscompile
; why: The source returns undef and the target poison.
; llvm: 23.1.3
; lines: 5
; format: 1

define i8 @f(i8 %x, i1 %c) {
entry:
  %v0 = select i1 %c, i8 %x, i8 undef
  ret i8 %v0
}
