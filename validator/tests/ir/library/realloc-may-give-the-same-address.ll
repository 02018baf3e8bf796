; Incorrect: allockind realloc: "the allocptr argument is invalidated, even if the function returns the same address"; the target stores through it.

declare noalias ptr @realloc(ptr allocptr captures(none), i64) nounwind willreturn allockind("realloc") allocsize(1) memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc"
define ptr @src(ptr noundef nonnull %p) {
  store i64 0, ptr %p
  %q = call ptr @realloc(ptr %p, i64 16)
  %c = icmp eq ptr %q, %p
  br i1 %c, label %same, label %out
same:
  store i8 1, ptr %q
  br label %out
out:
  ret ptr %q
}
; EXPECT: incorrect
define ptr @tgt(ptr noundef nonnull %p) {
  store i64 0, ptr %p
  %q = call ptr @realloc(ptr %p, i64 16)
  %c = icmp eq ptr %q, %p
  br i1 %c, label %same, label %out
same:
  store i8 1, ptr %p
  br label %out
out:
  ret ptr %q
}
