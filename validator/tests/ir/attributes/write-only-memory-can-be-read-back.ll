; Write-only memory can be read back.

define i8 @src(ptr noundef writeonly %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt(ptr noundef writeonly %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 1
}
