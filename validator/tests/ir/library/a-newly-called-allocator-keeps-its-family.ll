; Only the source can say what it is.
; EXPECT @f: unknown redescribed-callee

declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A"
declare noalias ptr @other(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="B"
define ptr @f() {
  %p = call ptr @al(i64 8)
  ret ptr %p
}

; TARGET

declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A"
declare noalias ptr @other(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A"
define ptr @f() {
  %p = call ptr @other(i64 8)
  ret ptr %p
}
