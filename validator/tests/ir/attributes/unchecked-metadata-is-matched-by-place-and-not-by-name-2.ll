; Unchecked metadata is matched by place and not by name.

; EXPECT: correct
define void @src(ptr %p) {
  call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt1(ptr %p) {
  ret void
}

; EXPECT: unknown invariant-memory
define void @tgt2(ptr %p) {
  call ptr @llvm.invariant.start.p0(i64 2, ptr %p)
  ret void
}
