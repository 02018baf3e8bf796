; An or of bytes that the source has too hides no poison.

; EXPECT: correct
define i16 @src(ptr noundef %p, i8 noundef %x) {
  %v = load i8, ptr %p
  %a = add i8 %x, 1
  %w = zext i8 %a to i16
  %r = or i16 %w, 256
  ret i16 %r
}

; EXPECT: incorrect
define i16 @tgt(ptr noundef %p, i8 noundef %x) {
  %v = load i8, ptr %p
  %a = add nsw i8 %x, 1
  %w = zext i8 %a to i16
  %r = or i16 %w, 256
  ret i16 %r
}
