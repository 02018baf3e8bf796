; capture rule 4: "The pointer is used as the pointer operand of a volatile access", where capture means "both address and provenance".

define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}
; EXPECT: incorrect
define i32 @tgt(ptr captures(address) %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}
