; The caller relies on a sign-extended result; ABI attributes may not be changed or dropped.

define signext i8 @src(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect
define zeroext i8 @tgt(i8 %x) {
  ret i8 %x
}
