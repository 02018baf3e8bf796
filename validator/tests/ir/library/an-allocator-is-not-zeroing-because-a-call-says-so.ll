; The callee is "uninitialized": relabelling the call as "zeroed" does not zero the block.

declare noalias ptr @pool_alloc(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="pool"
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define ptr @src() {
  %p = call ptr @pool_alloc(i64 8)
  %c = icmp eq ptr %p, null
  br i1 %c, label %o, label %z
z:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  br label %o
o:
  ret ptr %p
}
; EXPECT: unknown redescribed-callee
define ptr @tgt() {
  %p = call ptr @pool_alloc(i64 8) allockind("alloc,zeroed")
  %c = icmp eq ptr %p, null
  br i1 %c, label %o, label %z
z:
  br label %o
o:
  ret ptr %p
}
