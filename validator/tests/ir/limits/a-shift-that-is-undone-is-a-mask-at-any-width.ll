; A shift that is undone is a mask at any width.

; EXPECT: correct
define i12800 @src(i12800 %x, i12800 %y) {
  %a = shl i12800 %x, %y
  %r = lshr i12800 %a, %y
  ret i12800 %r
}

; EXPECT smt-to=100: correct
define i12800 @tgt(i12800 %x, i12800 %y) {
  %m = lshr i12800 -1, %y
  %r = and i12800 %m, %x
  ret i12800 %r
}
