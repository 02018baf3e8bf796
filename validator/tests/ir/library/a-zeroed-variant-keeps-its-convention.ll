; The source declares another.
; EXPECT @f: unknown redescribed-callee

declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x" "alloc-variant-zeroed"="alz" nounwind willreturn memory(inaccessiblemem: readwrite)

define ptr @f() {
entry:
  %p = call ptr @al(i64 4)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret ptr %p
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; TARGET

declare noalias ptr @al(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x" "alloc-variant-zeroed"="alz" nounwind willreturn memory(inaccessiblemem: readwrite)
declare noalias ptr @alz(i32) allockind("alloc,zeroed") allocsize(0) "alloc-family"="x" nounwind willreturn memory(inaccessiblemem: readwrite)

define ptr @f() {
entry:
  %p = call ptr @alz(i32 4)
  ret ptr %p
}
