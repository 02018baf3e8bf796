; It also promises what other threads do.
; EXPECT @f: unknown

define i32 @f(ptr noundef %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  %b = load atomic i32, ptr %p monotonic, align 4
  %r = sub i32 %b, %a
  ret i32 %r
}

; TARGET

define i32 @f(ptr noalias noundef %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  %b = load atomic i32, ptr %p monotonic, align 4
  %r = sub i32 %b, %a
  ret i32 %r
}
