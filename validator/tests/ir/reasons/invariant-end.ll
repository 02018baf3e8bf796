; Without its end, a promise that memory is invariant would last longer.

define void @src(ptr noundef %p) {
  %s = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %s, i64 1, ptr %p)
  ret void
}

; EXPECT: unknown invariant-end
define void @tgt(ptr noundef %p) {
  %s = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  ret void
}
