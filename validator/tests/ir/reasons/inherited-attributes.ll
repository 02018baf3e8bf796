; A call that inherits memory(none) from its caller is no longer an event.

declare void @next()

define void @src() memory(none) {
  call void @next()
  ret void
}

; EXPECT: unknown inherited-attributes
define void @tgt() memory(none) {
  call void @next() memory(none)
  ret void
}
