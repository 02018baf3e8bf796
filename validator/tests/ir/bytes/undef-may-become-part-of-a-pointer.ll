; As a constant, and from a new slot.

define b64 @src(i1 %c, b64 noundef %x) {
  %b = select i1 %c, b64 %x, b64 undef
  ret b64 %b
}

; EXPECT llvm=23: correct
define b64 @tgt(i1 %c, b64 noundef %x) {
  ret b64 %x
}

define b64 @src_slot(b64 noundef %x) {
  %a = alloca b64
  %b = load b64, ptr %a
  ret b64 %b
}

; EXPECT llvm=23: correct
define b64 @tgt_slot(b64 noundef %x) {
  ret b64 %x
}

; EXPECT llvm=23: incorrect
define b64 @tgt_poison(b64 noundef %x) {
  ret b64 poison
}
