; An uninitialized byte and an undef one are both any number.

define b16 @src() {
  %slot = alloca i16
  %v = load b16, ptr %slot
  ret b16 %v
}

; EXPECT: correct
define b16 @tgt() {
  ret b16 undef
}
