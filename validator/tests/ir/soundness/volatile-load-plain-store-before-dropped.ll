; The volatile load reads the stored 1 in the source, and the old value in the target.

@x = global i8 0

define i8 @src() {
  store i8 1, ptr @x
  %v = load volatile i8, ptr @x
  store i8 2, ptr @x
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt() {
  %v = load volatile i8, ptr @x
  store i8 2, ptr @x
  ret i8 %v
}
