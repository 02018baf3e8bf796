; Whether an address is captured depends on what becomes of it, which is not followed.

define i64 @src(ptr noundef %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; EXPECT: unknown uncaptured-address
define i64 @tgt(ptr noundef captures(none) %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
