; The memcpy leaves the pointer in @glb, so it is captured.

@glb = global ptr null
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr @glb, ptr %s, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr captures(none) %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr @glb, ptr %s, i64 8, i1 false)
  ret void
}
