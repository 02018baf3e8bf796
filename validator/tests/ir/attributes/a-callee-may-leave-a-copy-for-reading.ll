; function-attrs gives %p what the callee says of it. The callee may store its copy over that of %q.

declare void @keep(ptr captures(address, read_provenance))

define void @src(ptr %p, ptr noalias %q) {
  store ptr %q, ptr %p
  call void @keep(ptr %p)
  ret void
}

; EXPECT: unknown uncaptured-address
define void @tgt(ptr captures(address, read_provenance) %p, ptr noalias %q) {
  store ptr %q, ptr %p
  call void @keep(ptr %p)
  ret void
}
