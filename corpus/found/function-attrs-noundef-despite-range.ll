; passes: function-attrs
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 23.1.3
; lines: 9
; format: 1

define i8 @f() {
entry:
  ret i8 0
}

define i8 @f1() {
entry:
  %v0 = call range(i8 1, 7) i8 @f()
  ret i8 %v0
}
