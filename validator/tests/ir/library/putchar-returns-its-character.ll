; Or else it returns `EOF`.
; EXPECT @f: unknown library-call

define i1 @f() {
  %r = call i32 @putchar(i32 65)
  %c = icmp eq i32 %r, 66
  ret i1 %c
}

declare i32 @putchar(i32)

; TARGET

define i1 @f() {
  %r = call i32 @putchar(i32 65)
  ret i1 false
}

declare i32 @putchar(i32)
