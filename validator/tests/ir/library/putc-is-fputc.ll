; EXPECT @f: correct
declare i32 @putc(i32, ptr)

declare i32 @fputc(i32, ptr)

define i32 @f(i32 noundef %c, ptr noundef %s) {
  %r = call i32 @putc(i32 %c, ptr %s)
  ret i32 %r
}
; TARGET
declare i32 @putc(i32, ptr)

declare i32 @fputc(i32, ptr)

define i32 @f(i32 noundef %c, ptr noundef %s) {
  %r = call i32 @fputc(i32 %c, ptr %s)
  ret i32 %r
}
