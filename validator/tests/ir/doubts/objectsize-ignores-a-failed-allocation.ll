; What instcombine gives.
; EXPECT @f: unknown larger-result

target triple = "x86_64-unknown-linux-gnu"

define i64 @f(ptr %o) {
  %q = call ptr @malloc(i64 8)
  store ptr %q, ptr %o, align 8
  %r = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 true, i1 false)
  ret i64 %r
}

declare noalias ptr @malloc(i64)
declare i64 @llvm.objectsize.i64.p0(ptr, i1 immarg, i1 immarg, i1 immarg) #0
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

target triple = "x86_64-unknown-linux-gnu"

define i64 @f(ptr %o) {
  %q = call dereferenceable_or_null(8) ptr @malloc(i64 8)
  store ptr %q, ptr %o, align 8
  ret i64 8
}

declare noalias noundef ptr @malloc(i64 noundef) #0
declare i64 @llvm.objectsize.i64.p0(ptr, i1 immarg, i1 immarg, i1 immarg) #1
attributes #0 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
