; The laws of a ring need no search.

; EXPECT smt-to=1: correct
define i64 @src(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
  %o = or i64 %x, %y
  %a = and i64 %x, %y
  %s = add i64 %o, %a
  %r = mul i64 %s, %z
  ret i64 %r
}

; EXPECT smt-to=1: correct
define i64 @tgt1(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
  %p = mul i64 %x, %z
  %q = mul i64 %y, %z
  %r = add i64 %p, %q
  ret i64 %r
}

; EXPECT smt-to=1: incorrect
define i64 @tgt2(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
  %o = xor i64 %x, %y
  %a = and i64 %x, %y
  %s = add i64 %o, %a
  %r = mul i64 %s, %z
  ret i64 %r
}
