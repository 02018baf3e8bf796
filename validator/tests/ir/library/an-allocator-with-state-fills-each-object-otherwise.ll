; Incorrect: without "zeroed" or "uninitialized" two blocks may hold different things.

declare noalias ptr @al(i64) allockind("alloc") allocsize(0) "alloc-family"="x" memory(inaccessiblemem: readwrite) nounwind willreturn
define i8 @src() {
  %p = call ptr @al(i64 8)
  %q = call ptr @al(i64 8)
  %v = load i8, ptr %q
  %w = load i8, ptr %p
  ret i8 %v
}
; EXPECT: incorrect
define i8 @tgt() {
  %p = call ptr @al(i64 8)
  %q = call ptr @al(i64 8)
  %v = load i8, ptr %p
  %w = load i8, ptr %p
  ret i8 %v
}
