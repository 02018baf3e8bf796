; A read of write-only memory that was written in part is not told apart by bytes.

define i16 @src(ptr noundef %p) {
  store i8 1, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}

; EXPECT: unknown write-only-read
define i16 @tgt(ptr noundef writeonly %p) {
  store i8 1, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}
