; malloc does not align to 4096, so the added attribute makes its result poison.

declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() {
  %p = call align 4096 ptr @malloc(i64 8)
  ret ptr %p
}
