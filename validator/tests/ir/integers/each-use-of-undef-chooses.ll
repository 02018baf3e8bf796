; Each use of undef chooses.

; EXPECT: correct
define i8 @src1(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}

; EXPECT: undef-only
; EXPECT no-undef: correct
define i8 @tgt1(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; EXPECT: correct
define i8 @src2() {
  %r = or i8 undef, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2a() {
  ret i8 -1
}

; EXPECT: incorrect
define i8 @tgt2b() {
  ret i8 2
}

; EXPECT: incorrect
define i8 @tgt2c() {
  ret i8 undef
}

; EXPECT: correct
define i8 @src3() {
  ret i8 undef
}

; EXPECT: correct
define i8 @tgt3a() {
  ret i8 9
}

; EXPECT: incorrect poison
define i8 @tgt3b() {
  ret i8 poison
}
