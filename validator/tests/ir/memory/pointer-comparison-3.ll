; Pointer comparison.

; EXPECT: correct
define i1 @src() {
  %a = alloca i8
  %r = icmp eq ptr %a, null
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt() {
  ret i1 false
}
