; A refusal names the construct, its line and its side.

define void @src() {
  ret void
}

; EXPECT: unsupported prologue data at line 8 of the target
define void @tgt() prologue i8 144 {
  ret void
}
