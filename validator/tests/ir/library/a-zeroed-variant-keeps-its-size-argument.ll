; Only the source can say what it is.
; EXPECT @f: unknown redescribed-callee

declare noalias ptr @al(i64, i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A" "alloc-variant-zeroed"="z"
declare noalias ptr @z(i64, i64) allockind("alloc,zeroed") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A"
define ptr @f() {
  %p = call ptr @al(i64 8, i64 1)
  ret ptr %p
}

; TARGET

declare noalias ptr @al(i64, i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A" "alloc-variant-zeroed"="z"
declare noalias ptr @z(i64, i64) allockind("alloc,zeroed") allocsize(1) memory(inaccessiblemem: readwrite) nounwind willreturn "alloc-family"="A"
define ptr @f() {
  %p = call ptr @z(i64 1, i64 8)
  ret ptr %p
}
