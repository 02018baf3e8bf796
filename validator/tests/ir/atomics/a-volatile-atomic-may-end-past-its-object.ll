; It may still write the first byte.

define void @src(ptr %p) {
  store i8 1, ptr %p
  store atomic volatile i32 0, ptr %p monotonic, align 4
  ret void
}

; EXPECT: unknown
define void @tgt(ptr %p) {
  store atomic volatile i32 0, ptr %p monotonic, align 4
  ret void
}
