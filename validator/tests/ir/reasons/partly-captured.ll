; What becomes of a stored pointer is not followed.

define void @src(ptr noundef %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}

; EXPECT: unknown partly-captured
define void @tgt(ptr noundef captures(address) %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}
