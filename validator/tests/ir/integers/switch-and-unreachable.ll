; Switch and unreachable.

; EXPECT: correct
define i8 @src(i8 %x) {
  switch i8 %x, label %d [i8 1, label %a i8 2, label %b]
a:
  ret i8 10
b:
  ret i8 20
d:
  unreachable
}

; EXPECT: correct
define i8 @tgt1(i8 %x) {
  %r = mul i8 %x, 10
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(i8 %x) {
  ret i8 10
}

; EXPECT: incorrect
define i8 @tgt3(i8 %x) {
  switch i8 %x, label %d [i8 1, label %a i8 2, label %b]
a:
  ret i8 10
b:
  unreachable
d:
  unreachable
}
