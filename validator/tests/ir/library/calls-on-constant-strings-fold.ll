; Calls on constant strings fold.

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
  %r = call i64 @strlen(ptr @ab)
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt1a() {
  ret i64 2
}

; EXPECT: incorrect
define i64 @tgt1b() {
  ret i64 3
}

; EXPECT: correct
define i64 @src2() {
  %r = call i64 @strnlen(ptr @ab, i64 1)
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt2a() {
  ret i64 1
}

; EXPECT: incorrect
define i64 @tgt2b() {
  ret i64 2
}

; EXPECT: correct
define i32 @src3() {
  %r = call i32 @strcmp(ptr @ab, ptr @ac)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt3a() {
  ret i32 -7
}

; EXPECT: incorrect
define i32 @tgt3b() {
  ret i32 1
}

; EXPECT: correct
define i32 @src4() {
  %r = call i32 @strcmp(ptr @ab, ptr @ab)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt4a() {
  ret i32 0
}

; EXPECT: incorrect
define i32 @tgt4b() {
  ret i32 1
}

; EXPECT: correct
define i32 @src5() {
  %r = call i32 @strncmp(ptr @ab, ptr @ac, i64 1)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt5a() {
  ret i32 0
}

; EXPECT: incorrect
define i32 @tgt5b() {
  ret i32 -1
}

; EXPECT: correct
define i32 @src6() {
  %r = call i32 @memcmp(ptr @ac, ptr @ab, i64 2)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt6a() {
  ret i32 1
}

; EXPECT: incorrect
define i32 @tgt6b() {
  ret i32 -1
}

; EXPECT: correct
define ptr @src7() {
  %r = call ptr @strchr(ptr @ab, i32 354)
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt7a() {
  ret ptr getelementptr (i8, ptr @ab, i64 1)
}

; EXPECT: incorrect
define ptr @tgt7b() {
  ret ptr null
}

; EXPECT: correct
define ptr @src8() {
  %r = call ptr @strchr(ptr @ab, i32 0)
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt8a() {
  ret ptr getelementptr (i8, ptr @ab, i64 2)
}

; EXPECT: incorrect
define ptr @tgt8b() {
  ret ptr null
}

; EXPECT: correct
define ptr @src9() {
  %r = call ptr @strchr(ptr @ab, i32 99)
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt9a() {
  ret ptr null
}

; EXPECT: incorrect
define ptr @tgt9b() {
  ret ptr getelementptr (i8, ptr @ab, i64 2)
}

; EXPECT: correct
define ptr @src10() {
  %r = call ptr @memchr(ptr @ab, i32 98, i64 1)
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt10a() {
  ret ptr null
}

; EXPECT: incorrect
define ptr @tgt10b() {
  ret ptr getelementptr (i8, ptr @ab, i64 1)
}

; EXPECT: correct
define i32 @src11() {
  %r = call i32 @abs(i32 -4)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt11a() {
  ret i32 4
}

; EXPECT: incorrect
define i32 @tgt11b() {
  ret i32 -4
}
