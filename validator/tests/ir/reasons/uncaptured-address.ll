; Below the function under test, what becomes of an address is not followed.

define i1 @is_odd(ptr %p) {
  %n = ptrtoint ptr %p to i1
  ret i1 %n
}

define i1 @src(ptr %p) {
  %r = call i1 @is_odd(ptr %p)
  ret i1 %r
}

; EXPECT: unknown uncaptured-address
define i1 @tgt(ptr %p) {
  %r = call i1 @is_odd(ptr captures(none) %p)
  ret i1 %r
}
