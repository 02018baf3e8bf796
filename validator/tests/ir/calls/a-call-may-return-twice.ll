; What holds of the first return may not hold of the second, so only a refutation is possible.

declare i32 @setjmp(ptr) returns_twice

define i32 @src1(ptr %p) {
  %r = call i32 @setjmp(ptr %p)
  ret i32 %r
}

; EXPECT: unknown second-return
define i32 @tgt1a(ptr %p) {
  %r = call i32 @setjmp(ptr %p)
  %s = add i32 %r, 0
  ret i32 %s
}

; EXPECT: incorrect
define i32 @tgt1b(ptr %p) {
  %r = call i32 @setjmp(ptr %p)
  ret i32 0
}
