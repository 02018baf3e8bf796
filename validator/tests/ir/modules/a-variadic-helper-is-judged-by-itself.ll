; No caller follows its calls.
; EXPECT @h: unknown helper-differs
; EXPECT @f: correct

define internal i32 @h(i32 %x, ...) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) {
  %r = call i32 (i32, ...) @h(i32 %x, i32 7)
  ret i32 %r
}

; TARGET

define internal i32 @h(i32 %x, ...) {
  %r = add i32 %x, 2
  ret i32 %r
}

define i32 @f(i32 %x) {
  %r = call i32 (i32, ...) @h(i32 %x, i32 7)
  ret i32 %r
}
