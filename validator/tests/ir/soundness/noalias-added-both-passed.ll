; With %p equal to %q, @cp writes through one what it reads through the other, which breaks the added noalias.

declare void @cp(ptr captures(none), ptr captures(none)) memory(argmem: readwrite)

define void @src(ptr %p, ptr %q) {
  call void @cp(ptr %p, ptr %q)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noalias %p, ptr %q) {
  call void @cp(ptr %p, ptr %q)
  ret void
}
