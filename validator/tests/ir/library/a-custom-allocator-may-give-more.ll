; `allocsize` is only the least size.
; EXPECT @f: unknown larger-result

declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x" memory(inaccessiblemem: readwrite) nounwind willreturn
define ptr @f() {
  %p = call ptr @al(i64 4)
  %q = getelementptr i8, ptr %p, i64 5
  store i8 1, ptr %q
  ret ptr %p
}

; TARGET

declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x" memory(inaccessiblemem: readwrite) nounwind willreturn
define ptr @f() {
  %p = call ptr @al(i64 4)
  %q = getelementptr i8, ptr %p, i64 5
  store i8 2, ptr %q
  ret ptr %p
}
