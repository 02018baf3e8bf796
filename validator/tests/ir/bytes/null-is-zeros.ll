; It has no provenance to lose.

define b64 @src() {
  %a = alloca ptr
  store ptr null, ptr %a
  %v = load b64, ptr %a
  ret b64 %v
}

; EXPECT llvm=23: correct
define b64 @tgt() {
  ret b64 0
}
