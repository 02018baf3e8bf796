; Indices have the layouts width.

target datalayout = "p:64:64:64:32"

; EXPECT: correct
define ptr @src(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 4294967296
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt(ptr %p) {
  ret ptr %p
}
