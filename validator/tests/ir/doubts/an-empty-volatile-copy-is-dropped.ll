; SROA drops it, and it accesses nothing.

define void @src1(ptr %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 0, i1 true)
  ret void
}

; EXPECT: unknown empty-volatile-transfer
define void @tgt1(ptr %p) {
  ret void
}
