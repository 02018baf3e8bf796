; passes: attributor
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 23.1.3
; lines: 4
; format: 1

define range(i7 2, 14) i7 @f() {
entry:
  ret i7 0
}
