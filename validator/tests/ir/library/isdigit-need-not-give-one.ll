; Any number but zero is true.
; EXPECT @f: incorrect

declare i32 @isdigit(i32)
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = call i32 @isdigit(i32 %n)
  %b = icmp ne i32 %r, 0
  %z = zext i1 %b to i32
  ret i32 %z
}

; TARGET
declare i32 @isdigit(i32)
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = call i32 @isdigit(i32 %n)
  ret i32 %r
}
