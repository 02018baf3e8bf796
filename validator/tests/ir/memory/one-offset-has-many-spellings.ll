; One offset has many spellings.

; EXPECT: correct
define ptr @src(ptr %p) {
  %r = getelementptr {[1 x i32], i32}, ptr %p, i64 0, i32 1
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt1(ptr %p) {
  %r = getelementptr i8, ptr %p, i16 4
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt2(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 1
  %r = getelementptr i32, ptr %q, i8 -1
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt3(ptr %p) {
  %r = getelementptr i8, ptr %p, i3 4
  ret ptr %r
}
