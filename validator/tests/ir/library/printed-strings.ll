; A string that is printed has a first byte, and no more is known to be there.

target triple = "x86_64-unknown-linux-gnu"

@line = private constant [4 x i8] c"%s\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define void @src1(ptr %p) {
  call i32 (ptr, ...) @printf(ptr @line, ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt1a(ptr %p) {
  call i32 @puts(ptr nonnull dereferenceable(1) %p)
  ret void
}

; EXPECT: incorrect
define void @tgt1b(ptr %p) {
  call i32 @puts(ptr dereferenceable(2) %p)
  ret void
}

define void @src2(ptr %p) {
  call i32 @puts(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt2(ptr %p) {
  call i32 @puts(ptr noundef nonnull dereferenceable(1) %p)
  ret void
}
