; The source would have to invert a product to match the target.

define i32 @src(i32 noundef %x) {
  %f = freeze i32 poison
  %r = mul i32 %f, 123456789
  ret i32 %r
}

; EXPECT smt-to=300: unknown source-choices
define i32 @tgt(i32 noundef %x) {
  ret i32 %x
}
