; An unordered access may be merged but not made plain.

; EXPECT: correct
define i8 @src(ptr noundef %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  %b = load atomic i8, ptr %p unordered, align 1
  ret i8 %b
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  ret i8 %a
}

; EXPECT: incorrect memory
define i8 @tgt2(ptr noundef %p) {
  %a = load i8, ptr %p
  ret i8 %a
}
