; Another module may have a function of that name.
; EXPECT @h: incorrect
; EXPECT @f: correct

define internal i32 @h(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) {
  %a = call i32 @h(i32 %x)
  %r = call i32 @h(i32 %a)
  ret i32 %r
}

; TARGET

define linkonce_odr i32 @h(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %r = call i32 @h(i32 %a)
  ret i32 %r
}
