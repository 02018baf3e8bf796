; Both write the same text.
; EXPECT @f: unknown library-call

@a = constant [3 x i8] c"ab\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define void @f() {
  %x = call i32 @putchar(i32 97)
  %y = call i32 @putchar(i32 98)
  ret void
}

; TARGET

@a = constant [3 x i8] c"ab\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define void @f() {
  %x = call i32 (ptr, ...) @printf(ptr @a)
  ret void
}
