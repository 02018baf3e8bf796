; passes: simplifycfg
; expect: miscompile
; why: The target has UB where the source has none: a division by zero or poison.
; llvm: 23.1.3
; lines: 11
; format: 1

define i8 @f(i8 %x, i1 %c) {
entry:
  br i1 %c, label %bb1, label %bb3

bb1:
  %v0 = sdiv i1 %c, false
  br i1 %v0, label %bb2, label %bb3

bb2:
  ret i8 0

bb3:
  ret i8 %x
}
