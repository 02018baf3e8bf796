; What a modelled callee initializes is not checked.

define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false)
  ret void
}

; EXPECT: unknown contradicted-callee
define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr initializes((0, 4)) %p, i8 0, i64 2, i1 false)
  ret void
}
