; It tells the highest bit.

target triple = "x86_64-unknown-linux-gnu"

define i1 @src(ptr %p) {
  %c = icmp slt ptr %p, null
  ret i1 %c
}

; EXPECT: incorrect
define i1 @tgt(ptr captures(address_is_null) %p) {
  %c = icmp slt ptr %p, null
  ret i1 %c
}
