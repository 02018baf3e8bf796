; Correct: the direct call is made only where the pointer is @strlen.

declare i64 @strlen(ptr)
define i64 @src(ptr noundef %fp, ptr noundef %p) {
  %r = call i64 %fp(ptr %p)
  ret i64 %r
}
; EXPECT: unknown library-call
define i64 @tgt(ptr noundef %fp, ptr noundef %p) {
  %c = icmp eq ptr %fp, @strlen
  br i1 %c, label %d, label %i
d:
  %a = call i64 @strlen(ptr %p)
  ret i64 %a
i:
  %b = call i64 %fp(ptr %p)
  ret i64 %b
}
