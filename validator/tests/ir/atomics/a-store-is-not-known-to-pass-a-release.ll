; A store is not known to pass a release.

; EXPECT: correct
define void @src(ptr noundef %p) {
  store i8 1, ptr %p
  fence release
  store i8 2, ptr %p
  ret void
}

; EXPECT: unknown thread-ordering
define void @tgt(ptr noundef %p) {
  fence release
  store i8 2, ptr %p
  ret void
}
