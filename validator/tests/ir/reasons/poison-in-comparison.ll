; LLVM turns strcmp into memcmp, which reads on after the bytes that decide.

@a = constant [2 x i8] [i8 0, i8 poison]
@b = constant [2 x i8] [i8 1, i8 0]
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)

define i1 @src() {
  %c = call i32 @strcmp(ptr @a, ptr @b)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

; EXPECT: unknown poison-in-comparison
define i1 @tgt() {
  %c = call i32 @memcmp(ptr @a, ptr @b, i64 2)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}
