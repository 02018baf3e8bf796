; Noalias and byval parameters stand apart.

; EXPECT: correct
define i8 @src1(ptr noundef noalias %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(ptr noundef noalias %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt1b(ptr noundef noalias %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 2
}

; EXPECT: correct
define i8 @src2(ptr noundef byval(i8) %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2a(ptr noundef byval(i8) %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt2b(ptr noundef byval(i8) %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 2
}

; EXPECT: correct
define i8 @src3(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt3(ptr noundef noalias %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
