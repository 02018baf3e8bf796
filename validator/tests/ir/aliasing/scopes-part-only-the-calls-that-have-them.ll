declare void @f()
declare void @g() nounwind willreturn nofree
declare void @h()
declare void @llvm.x86.sse.stmxcsr(ptr)

define void @src() {
  call void @f(), !alias.scope !2
  call void @g(), !noalias !2
  call void @h()
  ret void
}

; EXPECT: correct
define void @fewer() {
  call void @f(), !alias.scope !2
  call void @g()
  call void @h(), !alias.scope !{}
  ret void
}

; EXPECT: unknown disjoint-calls
define void @more() {
  call void @f(), !alias.scope !2
  call void @g(), !noalias !2
  call void @h(), !noalias !2
  ret void
}

define void @src_intrinsic(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !2
  call void @llvm.x86.sse.stmxcsr(ptr %q)
  ret void
}

; EXPECT: unknown unknown-intrinsic
define void @intrinsic(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !2
  call void @llvm.x86.sse.stmxcsr(ptr %q), !noalias !2
  ret void
}

define void @src_store(ptr %p) {
  call void @f()
  store i32 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  ret void
}

; EXPECT: correct
define void @passes_the_call_that_keeps_off(ptr %p) {
  call void @f()
  call void @g(), !noalias !2
  store i32 1, ptr %p, !alias.scope !2
  ret void
}

define void @src_locked(ptr dereferenceable(4) %p) {
  call void @lock()
  store i32 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  ret void
}

; EXPECT: incorrect
define void @but_no_other(ptr dereferenceable(4) %p) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p, !alias.scope !2
  call void @lock()
  store i32 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  ret void
}

declare void @lock() nounwind willreturn nofree

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
