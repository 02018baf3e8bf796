; What is written through %p is poison on return, also if a callee writes it, so the call changes nothing that the caller can see.

declare void @w(ptr captures(none)) memory(argmem: write) nounwind willreturn nofree

define void @src(ptr dead_on_return %p) {
  call void @w(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt(ptr dead_on_return %p) {
  ret void
}
