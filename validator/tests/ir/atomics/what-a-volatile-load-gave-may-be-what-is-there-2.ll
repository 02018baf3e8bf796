; What a volatile load gave may be what is there.

define i8 @peek(ptr byval(i8) %q) {
  %r = load i8, ptr %q
  ret i8 %r
}

; EXPECT: correct
define i8 @src(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  %r = call i8 @peek(ptr byval(i8) %p)
  ret i8 %r
}

; EXPECT: unknown access-after-volatile
define i8 @tgt(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  ret i8 %v
}
