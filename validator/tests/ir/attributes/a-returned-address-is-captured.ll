; A returned address is captured.

define i64 @src(ptr noundef %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; EXPECT: incorrect value
define i64 @tgt(ptr noundef captures(none) %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
