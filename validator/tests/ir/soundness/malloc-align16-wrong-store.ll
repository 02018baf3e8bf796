; On x86-64 Linux malloc(16) is aligned to 16, so the source is defined; the target stores another value.

target triple = "x86_64-unknown-linux-gnu"
declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 16)
  store i128 1, ptr %p, align 16
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() {
  %p = call ptr @malloc(i64 16)
  store i128 2, ptr %p, align 16
  ret ptr %p
}
