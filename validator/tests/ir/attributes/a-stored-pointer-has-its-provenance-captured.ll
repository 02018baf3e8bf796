; A stored pointer has its provenance captured.

define void @src(ptr noundef %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}

; EXPECT: incorrect ub
define void @tgt(ptr noundef captures(address) %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}
