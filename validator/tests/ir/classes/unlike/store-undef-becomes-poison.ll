; The target stores poison where the source stores undef; no store was deleted, so this is not store-of-undef-deleted.
define void @src(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  store i8 poison, ptr %p
  ret void
}
