; A read of write-only memory gives poison unless the function wrote it, which is not tracked.

define i8 @src(ptr noundef writeonly %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: unknown write-only-read
define i8 @tgt(ptr noundef writeonly %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 1
}
