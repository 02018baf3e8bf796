; So %p is not @k.

@k = constant i32 7

define i32 @src(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  %r = load i32, ptr @k
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  ret i32 7
}
