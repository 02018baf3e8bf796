; Copying a string copies its end.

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
define ptr @src(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @ab)
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt1(ptr noundef %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ab, i64 3, i1 false)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt2(ptr noundef %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ab, i64 2, i1 false)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt3(ptr noundef %p) {
  %r = call ptr @stpcpy(ptr %p, ptr @ab)
  ret ptr %r
}
