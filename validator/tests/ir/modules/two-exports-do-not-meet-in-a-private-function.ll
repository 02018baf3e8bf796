; Incorrect: only with unnamed_addr "two identical functions can be merged"; @a and @b now have one address.
; EXPECT @a: incorrect
; EXPECT @b: incorrect

define i32 @a(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @b(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

; TARGET

define private i32 @impl(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
@a = alias i32 (i32), ptr @impl
@b = alias i32 (i32), ptr @impl
