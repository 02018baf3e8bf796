; Reading a register may clear it.

define i8 @src(ptr noundef %p) {
  %before = load i8, ptr %p
  %status = load volatile i8, ptr %p
  %after = load i8, ptr %p
  %r = sub i8 %after, %before
  ret i8 %r
}

; EXPECT: unknown access-after-volatile
define i8 @tgt(ptr noundef %p) {
  %status = load volatile i8, ptr %p
  ret i8 0
}
