; A callee does not free what it keeps off.

declare void @g()
declare void @keep(ptr)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

; EXPECT: correct
define i8 @src(ptr noundef noalias %p) {
  store i8 1, ptr %p
  call void @g() nounwind willreturn
  ret i8 0
}

; EXPECT: correct
define i8 @tgt(ptr noundef noalias %p) {
  call void @g() nounwind willreturn
  store i8 1, ptr %p
  ret i8 0
}
