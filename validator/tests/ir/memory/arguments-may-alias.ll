; Arguments may alias.

; EXPECT: correct
define i8 @src1(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %q
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 2
}

; EXPECT: correct
define i8 @src2(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect value
define i8 @tgt2(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}
