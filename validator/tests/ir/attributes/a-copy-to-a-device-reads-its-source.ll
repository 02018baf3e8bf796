; The volatile copy reads through the parameter wherever it writes.
; EXPECT @f: incorrect

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %a0, ptr %a1, i32 %a2) {
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr %a1, i64 4, i1 true)
  ret void
}

; TARGET

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %a0, ptr %a1, i32 %a2) {
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr readnone %a1, i64 4, i1 true)
  ret void
}
