; LLVM drops a volatile transfer of no bytes.

define void @src(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 0, i1 true)
  ret void
}

; EXPECT: unknown empty-volatile-transfer
define void @tgt(ptr noundef %p) {
  ret void
}
