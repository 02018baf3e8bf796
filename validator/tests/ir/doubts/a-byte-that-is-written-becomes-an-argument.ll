; C lets fwrite take an indeterminate byte, and LLVM passes it to fputc.

declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @fputc(i32, ptr)

define void @src1(ptr noundef %p, ptr noundef %f) {
  call i64 @fwrite(ptr %p, i64 1, i64 1, ptr %f)
  ret void
}

; EXPECT: unknown library-call
define void @tgt1(ptr noundef %p, ptr noundef %f) {
  %b = load i8, ptr %p
  %c = sext i8 %b to i32
  call i32 @fputc(i32 %c, ptr %f)
  ret void
}
