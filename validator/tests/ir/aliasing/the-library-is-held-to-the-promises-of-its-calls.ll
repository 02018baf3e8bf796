declare ptr @realloc(ptr, i64)
declare void @free(ptr)

define ptr @src_grow(ptr %p) {
  %r = call ptr @realloc(ptr %p, i64 8)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @realloc_reads(ptr writeonly %p) {
  %r = call ptr @realloc(ptr %p, i64 8)
  ret ptr %r
}

define i8 @src_free(ptr %p, ptr %q) {
  %v = load i8, ptr %q, !alias.scope !2
  call void @free(ptr %p)
  ret i8 %v
}

; EXPECT: incorrect
define i8 @free_writes(ptr %p, ptr %q) {
  %v = load i8, ptr %q, !alias.scope !2
  call void @free(ptr %p), !noalias !2
  ret i8 %v
}

define void @src_move(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

; EXPECT: incorrect
define void @equal_ranges_overlap(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %p, i64 4, i1 false)
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
