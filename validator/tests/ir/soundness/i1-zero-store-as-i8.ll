; The other seven bits that a store of i1 writes are unspecified, so the byte need not be 0.

define void @src(ptr %p) {
  store i8 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  store i1 false, ptr %p
  ret void
}
