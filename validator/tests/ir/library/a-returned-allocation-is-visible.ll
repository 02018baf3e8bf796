; A returned allocation is visible.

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
define ptr @src() {
  %p = call ptr @calloc(i64 1, i64 2)
  ret ptr %p
}

; EXPECT: correct
define ptr @tgt1() {
  %p = call ptr @calloc(i64 2, i64 1)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt2() {
  %p = call ptr @calloc(i64 1, i64 1)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt3() {
  %p = call ptr @malloc(i64 2)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt4() {
  ret ptr null
}
