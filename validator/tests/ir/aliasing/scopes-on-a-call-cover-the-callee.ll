; Scopes on a call cover the callee.

declare void @g()
declare void @keep(ptr)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

; EXPECT: correct
define i8 @src1(ptr noundef  %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(ptr noundef  %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: correct
define i8 @tgt1b(ptr noundef  %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @g()
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(ptr noundef  %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @g()
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef  %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @g(), !noalias !2
  %r = load i8, ptr %p
  ret i8 %r
}
