; A fault in an internal callee shows in its caller.
; EXPECT @next: correct
; EXPECT @f: correct

define internal i8 @next(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

define i8 @f(i8 noundef %x) {
  %r = call i8 @next(i8 3)
  ret i8 %r
}

; TARGET

define internal i8 @next(i8 %x) {
  %r = add  i8 %x, 1
  ret i8 %r
}

define i8 @f(i8 noundef %x) {
  %r = call i8 @next(i8 3)
  ret i8 %r
}
