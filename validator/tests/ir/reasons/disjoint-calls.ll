; What two callees access is not compared.

declare void @f()
!0 = !{!0}
!1 = !{!1, !0}
!2 = !{!1}

define void @src() {
  call void @f()
  call void @f()
  ret void
}

; EXPECT: unknown disjoint-calls
define void @tgt() {
  call void @f(), !alias.scope !2
  call void @f(), !noalias !2
  ret void
}
