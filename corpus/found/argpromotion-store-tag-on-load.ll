; passes: argpromotion
; expect: miscompile
; why: The !tbaa tag of the target's access to object1 promises more than the source's.
; llvm: 23.1.3
; origin: seed 6023, case 167664, profile ipo
; lines: 14
; format: 1

define internal void @f(ptr byval(i8) align 4 %p) {
entry:
  store i8 0, ptr %p, align 1, !tbaa !0
  ret void
}

define void @f1(ptr %p) {
entry:
  call void @f(ptr byval(i8) %p)
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"i8.other", !2, i64 0}
!2 = !{!"char", !3, i64 0}
!3 = !{!"types"}
