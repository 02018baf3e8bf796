; The caller makes the copy.

define internal i8 @first(ptr byval(i8) align 1 %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src(ptr writeonly %p) {
  %r = call i8 @first(ptr byval(i8) align 1 %p)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
