; Only builtins have a meaning.

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i64 @strnlen(ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare i32 @abs(i32)
declare i32 @atoi(ptr)
@ab = constant [3 x i8] c"ab\00"
@ac = constant [3 x i8] c"ac\00"
@empty = constant i8 0

; EXPECT: correct
define i64 @src1() {
  %r = call i64 @strlen(ptr @ab) nobuiltin
  ret i64 %r
}

; EXPECT: incorrect
define i64 @tgt1() {
  ret i64 2
}

; EXPECT: correct
define i32 @src2() {
  %r = call i32 @atoi(ptr @ab)
  ret i32 %r
}

; EXPECT: unknown library-call
define i32 @tgt2() {
  ret i32 0
}
