; The first store is dead, and the load gives what the second one stored.

define i8 @src(i8 %x, ptr %p, ptr %q) {
  store i8 %x, ptr %p
  store i8 undef, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: known store-of-undef-deleted
define i8 @tgt(i8 %x, ptr %p, ptr %q) {
  ret i8 undef
}

; EXPECT: incorrect
define i8 @tgt_poison(i8 %x, ptr %p, ptr %q) {
  ret i8 poison
}

; This first store is read through %q.
define i8 @src_read(i8 %x, ptr %p, ptr %q) {
  store i8 %x, ptr %p
  %r = load i8, ptr %q
  store i8 undef, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt_read(i8 %x, ptr %p, ptr %q) {
  %r = load i8, ptr %q
  ret i8 %r
}
