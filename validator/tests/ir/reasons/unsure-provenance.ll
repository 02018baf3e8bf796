; A number that went through memory may or may not be made of a parameter.

define void @src(ptr %p, ptr %q) {
  %n = ptrtoint ptr %p to i64
  store volatile i64 %n, ptr %q
  %m = load volatile i64, ptr %q
  %r = inttoptr i64 %m to ptr
  store i8 0, ptr %r
  ret void
}

; EXPECT: unknown unsure-provenance
define void @tgt(ptr readonly %p, ptr %q) {
  %n = ptrtoint ptr %p to i64
  store volatile i64 %n, ptr %q
  %m = load volatile i64, ptr %q
  %r = inttoptr i64 %m to ptr
  store i8 0, ptr %r
  ret void
}
