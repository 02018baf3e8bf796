; A missed optimization, as such are reported: at one width, and with numbers.
define i32 @src(i32 %x) {
  %a = and i32 %x, 240
  %r = add i32 %a, 5
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %a = and i32 %x, 240
  %r = xor i32 %a, 5
  ret i32 %r
}
