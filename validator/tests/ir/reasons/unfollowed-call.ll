; A variadic callee is not followed.

define i8 @one(...) {
  ret i8 1
}

define i8 @src() {
  %r = call i8 (...) @one()
  ret i8 %r
}

; EXPECT: unknown unfollowed-call
define i8 @tgt() {
  ret i8 1
}
