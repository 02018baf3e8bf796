; What a volatile load gave may be what is there.

; EXPECT: correct
define void @src(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: unknown access-after-volatile
define void @tgt(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  ret void
}
