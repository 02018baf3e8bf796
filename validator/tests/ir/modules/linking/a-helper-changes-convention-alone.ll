; Its caller still uses the C convention.
; EXPECT @f: incorrect

define internal i32 @k(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 noundef %x) {
  %r = call i32 @k(i32 %x)
  ret i32 %r
}

; TARGET

define internal fastcc i32 @k(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 noundef %x) {
  %r = call i32 @k(i32 %x)
  ret i32 %r
}
