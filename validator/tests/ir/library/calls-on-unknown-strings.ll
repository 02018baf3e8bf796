; Calls on unknown strings.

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

define i32 @src1(ptr noundef %p) {
  %r = call i32 @strcmp(ptr %p, ptr @empty)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt1a(ptr noundef %p) {
  %b = load i8, ptr %p
  %r = zext i8 %b to i32
  ret i32 %r
}

; EXPECT: incorrect
define i32 @tgt1b(ptr noundef %p) {
  %b = load i8, ptr %p
  %r = sext i8 %b to i32
  ret i32 %r
}

define i1 @src2(ptr noundef %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

; EXPECT smt-to=900: bounded
define i1 @tgt2a(ptr noundef %p) {
  %b = load i8, ptr %p
  %r = icmp eq i8 %b, 0
  ret i1 %r
}

; EXPECT smt-to=900: incorrect
define i1 @tgt2b(ptr noundef %p) {
  ret i1 false
}
