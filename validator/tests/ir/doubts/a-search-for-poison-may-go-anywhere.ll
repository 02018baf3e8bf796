; A search for poison may go anywhere.

declare ptr @memchr(ptr, i32, i64)

define void @src(ptr %p, i64 %n) {
  %r = call ptr @memchr(ptr %p, i32 poison, i64 2)
  ret void
}

; EXPECT: unknown poison-search
define void @tgt(ptr %p, i64 %n) {
  %r = call ptr @memchr(ptr %p, i32 1, i64 2)
  %again = call ptr @memchr(ptr %p, i32 1, i64 2)
  ret void
}
