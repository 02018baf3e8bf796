; Bytes of several pointers give one without provenance, which the bytes themselves refine.

define b64 @src(b64 %x) {
  %p = bitcast b64 %x to ptr
  %r = bitcast ptr %p to b64
  ret b64 %r
}

; EXPECT llvm=23 no-undef no-poison: unknown
define b64 @tgt(b64 %x) {
  ret b64 %x
}
