; A byte that is written back gives the pointer no provenance that it lacked.

define ptr @src(ptr %p) {
  %byte = load i8, ptr %p
  store i8 %byte, ptr %p
  %r = load ptr, ptr %p
  ret ptr %r
}

; EXPECT llvm=22,23: unknown pointer-from-number
define ptr @tgt(ptr %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}
