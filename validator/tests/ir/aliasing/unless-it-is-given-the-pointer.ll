; Unless it is given the pointer.

declare void @g()
declare void @keep(ptr)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

; EXPECT: correct
define i8 @src(ptr noundef noalias %p) {
  store i8 1, ptr %p
  call void @keep(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt(ptr noundef noalias %p) {
  store i8 1, ptr %p
  call void @keep(ptr %p)
  %r = load i8, ptr %p
  ret i8 1
}
