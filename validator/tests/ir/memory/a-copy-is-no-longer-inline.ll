; It may now call the library.
; EXPECT @f: unknown library-call

define void @f(ptr %p, ptr %q) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4096, i1 false)
  ret void
}

declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)

; TARGET

define void @f(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4096, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
