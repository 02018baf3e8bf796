; From LLVM 23, an allocation may set errno.

declare ptr @malloc(i64)

define ptr @src() {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}

; EXPECT llvm=23: unknown allocation-errno
define ptr @tgt() memory(inaccessiblemem: readwrite) {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}
