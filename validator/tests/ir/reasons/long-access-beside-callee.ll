; Only short accesses are checked against what a callee does.

declare void @f() nounwind willreturn

define void @src(ptr noalias noundef %p) {
  call void @f()
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 100, i1 false)
  ret void
}

; EXPECT: unknown long-access-beside-callee
define void @tgt(ptr noalias noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 100, i1 false)
  call void @f()
  ret void
}
