; The caller may read the int that was stored; with a float tag that breaks !tbaa.

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}

define void @src(ptr %p) {
  store i32 1, ptr %p, !tbaa !4
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  store i32 1, ptr %p, !tbaa !5
  ret void
}
