; A load is not known to pass a release.

; EXPECT: correct
define i8 @src(ptr noundef %p) {
  %r = load i8, ptr %p
  fence release
  ret i8 %r
}

; EXPECT: unknown thread-ordering
define i8 @tgt(ptr noundef %p) {
  fence release
  %r = load i8, ptr %p
  ret i8 %r
}
