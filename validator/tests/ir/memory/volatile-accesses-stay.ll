; Volatile accesses stay.

; EXPECT: correct
define void @src(ptr noundef %p) {
  store volatile i8 1, ptr %p
  store volatile i8 2, ptr %p
  ret void
}

; EXPECT: incorrect calls
define void @tgt(ptr noundef %p) {
  store volatile i8 2, ptr %p
  ret void
}
