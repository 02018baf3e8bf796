; The string functions that copy, append and search from the end.

@abca = constant [5 x i8] c"abca\00"
@as_string = constant [3 x i8] c"%s\00"

declare ptr @strrchr(ptr, i32)
declare ptr @strncpy(ptr, ptr, i64)
declare i64 @strspn(ptr, ptr)
declare i32 @snprintf(ptr, i64, ptr, ...)

define ptr @src1() {
  %r = call ptr @strrchr(ptr @abca, i32 97)
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt1a() {
  ret ptr getelementptr (i8, ptr @abca, i64 3)
}

; EXPECT: incorrect value
define ptr @tgt1b() {
  ret ptr @abca
}

define void @src2(ptr noundef %p) {
  %r = call ptr @strncpy(ptr %p, ptr @abca, i64 8)
  ret void
}

; EXPECT: correct
define void @tgt2a(ptr noundef %p) {
  store i64 1633903201, ptr %p, align 1
  ret void
}

; EXPECT: incorrect memory
define void @tgt2b(ptr noundef %p) {
  store i32 1633903201, ptr %p, align 1
  ret void
}

define i64 @src3() {
  %r = call i64 @strspn(ptr @abca, ptr getelementptr (i8, ptr @abca, i64 3))
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt3() {
  ret i64 1
}

define i32 @src4(ptr noundef %p) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 2, ptr @as_string, ptr @abca)
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt4a(ptr noundef %p) {
  store i16 97, ptr %p, align 1
  ret i32 4
}

; EXPECT: incorrect value
define i32 @tgt4b(ptr noundef %p) {
  store i16 97, ptr %p, align 1
  ret i32 1
}
