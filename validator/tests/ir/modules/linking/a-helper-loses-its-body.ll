; Nothing defines it now.
; EXPECT @k: incorrect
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

declare i32 @k(i32)

define i32 @f(i32 noundef %x) {
  %r = call i32 @k(i32 %x)
  ret i32 %r
}
