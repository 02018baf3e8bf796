; A volatile access to a local may not vanish.

; EXPECT: correct
define void @src() {
  %p = alloca i8
  store volatile i8 1, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt() {
  ret void
}
