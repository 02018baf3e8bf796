; A NaN had any payload.

; EXPECT llvm=15,16,19,22: correct
define half @src() {
  %r = fdiv half 0.0, 0.0
  ret half %r
}

; EXPECT llvm=15,16: correct
; EXPECT llvm=19,22: incorrect
define half @tgt() {
  ret half 0xH7E01
}
