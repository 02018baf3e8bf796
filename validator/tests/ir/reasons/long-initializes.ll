; Only the start of a long range is checked.

define void @src(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 300, i1 false)
  ret void
}

; EXPECT: unknown long-initializes
define void @tgt(ptr noundef initializes((0, 300)) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 300, i1 false)
  ret void
}
