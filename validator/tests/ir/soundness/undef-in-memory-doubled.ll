; If the caller left the byte uninitialized, the source returns an even number and the target any.

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}

; EXPECT: undef-only value
define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}
