; Indices have the layouts width.

; EXPECT: correct
define ptr @src(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 4294967296
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt(ptr %p) {
  ret ptr %p
}
