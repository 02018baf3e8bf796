; Tests alone prove nothing.

define i8 @src(i8 noundef %x) {
  %r = udiv i8 %x, 3
  ret i8 %r
}

; EXPECT test-only: unknown only-tested
define i8 @tgt(i8 noundef %x) {
  %w = zext i8 %x to i32
  %m = mul i32 %w, 171
  %s = lshr i32 %m, 9
  %r = trunc i32 %s to i8
  ret i8 %r
}
