; Pointer comparison.

@w = extern_weak global i8

; EXPECT: correct
define i1 @src() {
  %r = icmp eq ptr @w, null
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt() {
  ret i1 false
}
