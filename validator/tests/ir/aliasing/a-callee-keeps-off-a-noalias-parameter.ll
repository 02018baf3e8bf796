; A callee keeps off a noalias parameter.

declare void @g()
declare void @keep(ptr)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

; EXPECT: correct
define i8 @src1(ptr noundef noalias %p) {
  store i8 1, ptr %p
  call void @g() nounwind willreturn
  %r = load i8, ptr %p
  store i8 2, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(ptr noundef noalias %p) {
  call void @g() nounwind willreturn
  store i8 2, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt1b(ptr noundef noalias %p) {
  call void @g() nounwind willreturn
  store i8 2, ptr %p
  ret i8 2
}

; EXPECT: correct
define i8 @src2(ptr noundef  %p) {
  store i8 1, ptr %p
  call void @g() nounwind willreturn
  %r = load i8, ptr %p
  store i8 2, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2a(ptr noundef  %p) {
  call void @g() nounwind willreturn
  store i8 2, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt2b(ptr noundef noalias %p) {
  store i8 1, ptr %p
  call void @g() nounwind willreturn
  %r = load i8, ptr %p
  store i8 2, ptr %p
  ret i8 %r
}
