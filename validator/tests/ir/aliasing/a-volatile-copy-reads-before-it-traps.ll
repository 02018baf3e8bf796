; So %q is not %p.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr %p, ptr %q, ptr %d) {
  store i8 1, ptr %p, !alias.scope !0
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %q, i64 3, i1 true), !noalias !0
  store i8 2, ptr %p, !alias.scope !0
  ret void
}

; EXPECT llvm=23: correct
define void @tgt(ptr %p, ptr %q, ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %q, i64 3, i1 true), !noalias !0
  store i8 2, ptr %p, !alias.scope !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
