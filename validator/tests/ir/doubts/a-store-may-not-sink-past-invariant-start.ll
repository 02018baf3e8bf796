; The promise is not checked, and is made earlier than in the source.
; EXPECT @f: unknown invariant-memory

define void @f(ptr noundef %p) {
  store i32 1, ptr %p
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  ret void
}

; TARGET

define void @f(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  store i32 1, ptr %p
  ret void
}
