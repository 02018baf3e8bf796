; LLVM takes a byval argument to be aligned as its type.

define i32 @get(ptr byval(i32) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @src(ptr noundef %p) {
  %r = call i32 @get(ptr byval(i32) %p)
  ret i32 %r
}

; EXPECT: unknown underaligned-byval
define i32 @tgt(ptr noundef %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
