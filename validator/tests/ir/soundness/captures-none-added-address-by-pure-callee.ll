; @hash may return the address of its argument as a number, so the address is captured.

declare i64 @hash(ptr) memory(none) nounwind willreturn

define i64 @src(ptr %p) {
  %r = call i64 @hash(ptr %p)
  ret i64 %r
}

; EXPECT: incorrect
define i64 @tgt(ptr captures(none) %p) {
  %r = call i64 @hash(ptr %p)
  ret i64 %r
}
