; The source hides only the provenance for writing, and the target the address too.

define void @helper(ptr captures(address, read_provenance) %p) {
  load volatile i8, ptr %p
  ret void
}

define void @src1(ptr %p) {
  call void @helper(ptr %p)
  ret void
}

; EXPECT: unknown uncaptured-address
define void @tgt1(ptr %p) {
  call void @helper(ptr captures(none) %p)
  ret void
}
