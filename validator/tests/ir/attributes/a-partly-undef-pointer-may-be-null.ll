; A test for null is all that the function captures.

define i1 @src(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; EXPECT: correct
define i1 @tgt(ptr readnone captures(address_is_null) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
