; Any value refines poison, although returning this one breaks a promise.

define ptr @src(ptr captures(none) %p, i8 %x) {
  %zero = sub i8 %x, %x
  %q = getelementptr i8, ptr %p, i8 %zero
  ret ptr %q
}

; EXPECT no-undef: unknown
define ptr @tgt(ptr captures(none) %p, i8 %x) {
  ret ptr %p
}
