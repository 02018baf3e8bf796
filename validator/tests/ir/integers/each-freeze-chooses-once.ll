; Each freeze chooses once.

; EXPECT: correct
define i8 @src1(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %b
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i8 %x) {
  %a = freeze i8 %x
  %r = sub i8 %a, %a
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i8 %x) {
  %a = freeze i8 %x
  %r = sub i8 %a, %a
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %b
  ret i8 %r
}

; EXPECT: correct
define i8 @src3() {
  %a = freeze i8 poison
  ret i8 %a
}

; EXPECT: correct
define i8 @tgt3a() {
  ret i8 4
}

; EXPECT: incorrect
define i8 @tgt3b() {
  ret i8 undef
}

; EXPECT: correct
define i8 @src4(i8 noundef %x) {
  %a = freeze i8 %x
  ret i8 %a
}

; EXPECT: correct
define i8 @tgt4(i8 noundef %x) {
  ret i8 %x
}
