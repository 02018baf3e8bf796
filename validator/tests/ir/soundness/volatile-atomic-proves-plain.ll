; A volatile access does not show that a plain one to its address is defined.

define i8 @src(ptr %p) {
  %v = load atomic volatile i8, ptr %p monotonic, align 1
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt(ptr %p) {
  %v = load atomic volatile i8, ptr %p monotonic, align 1
  %b = load i8, ptr %p
  ret i8 %v
}
