; If @k returns undef, the source returns an even number and the target any.

declare i8 @k()

define i8 @src() {
  %v = call i8 @k()
  %r = mul i8 %v, 2
  ret i8 %r
}

; EXPECT: undef-only value
define i8 @tgt() {
  %v = call i8 @k()
  %r = add i8 %v, %v
  ret i8 %r
}
