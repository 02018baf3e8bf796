; Select blocks poison.

; EXPECT: correct
define i1 @src(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt1(i1 %a, i1 %b) {
  %f = freeze i1 %b
  %r = and i1 %a, %f
  ret i1 %r
}

; EXPECT: incorrect poison
; EXPECT no-poison: correct
define i1 @tgt2(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}
