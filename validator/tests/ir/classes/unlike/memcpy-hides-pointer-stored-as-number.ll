; The target stores the address of %x without its provenance; the memcpy beside it is unchanged.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr noalias %d, ptr noalias %s, ptr noalias %o, ptr %x) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 16, i1 false)
  store ptr %x, ptr %o
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noalias %d, ptr noalias %s, ptr noalias %o, ptr %x) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 16, i1 false)
  %n = ptrtoint ptr %x to i64
  store i64 %n, ptr %o, align 1
  ret void
}
