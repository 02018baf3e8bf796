; malloc may fail; the source then returns null and the target poison.

declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() {
  %p = call nonnull ptr @malloc(i64 8)
  ret ptr %p
}
