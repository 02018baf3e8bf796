; Without "uninitialized" the new block may hold data, as that of strdup does, so the load is not undef.

declare ptr @dup(i64) allockind("alloc") allocsize(0) "alloc-family"="x"

define i8 @src() {
  %p = call ptr @dup(i64 8)
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt() {
  %p = call ptr @dup(i64 8)
  %v = load i8, ptr %p
  ret i8 7
}
