; Free and realloc.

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
define void @src1(ptr noundef %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt1a(ptr noundef %p) {
  call void @free(ptr %p)
  ret void
}

; EXPECT: incorrect ub
define void @tgt1b(ptr noundef %p) {
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

; EXPECT: correct
define i8 @src2() {
  %p = call ptr @malloc(i64 1)
  store i8 7, ptr %p
  %q = call ptr @realloc(ptr %p, i64 4)
  %r = load i8, ptr %q
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2a() {
  ret i8 7
}

; EXPECT: incorrect
define i8 @tgt2b() {
  ret i8 0
}
