; The result tells whether the pointer equals @glb, which captures its address (the LangRef's own example).

@glb = global ptr null

define i1 @src(ptr %p) {
  %r = icmp eq ptr %p, @glb
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt(ptr captures(none) %p) {
  %r = icmp eq ptr %p, @glb
  ret i1 %r
}
