; Both sides make the same copy, of other bytes.
; EXPECT @f: incorrect

@g = internal global i64 1

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @g, i64 8, i1 false)
  ret void
}

; TARGET

@g = internal global i64 9

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @g, i64 8, i1 false)
  ret void
}
