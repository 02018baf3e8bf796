; C leaves abs(INT_MIN) undefined.
; EXPECT @f: unknown library-call

declare i32 @abs(i32)
define i32 @f(i32 noundef %n) {
entry:
  %c = icmp ne i32 %n, -2147483648
  br i1 %c, label %a, label %b
a:
  %r = call i32 @abs(i32 %n)
  ret i32 %r
b:
  ret i32 0
}

; TARGET
declare i32 @abs(i32)
define i32 @f(i32 noundef %n) {
entry:
  %r = call i32 @abs(i32 %n)
  %c = icmp ne i32 %n, -2147483648
  br i1 %c, label %a, label %b
a:
  ret i32 %r
b:
  ret i32 0
}
