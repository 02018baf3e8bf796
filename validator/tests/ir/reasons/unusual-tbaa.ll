; What an immutable tag promises is not checked.

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!1, !1, i64 0, i64 1}

define i8 @src(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: unknown unusual-tbaa
define i8 @tgt(ptr noundef %p) {
  %r = load i8, ptr %p, !tbaa !2
  ret i8 %r
}
