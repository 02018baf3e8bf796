; Also one that is followed.

declare void @g()
declare void @keep(ptr)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define void @set(ptr %q) {
  store i8 2, ptr %q
  ret void
}

; EXPECT: correct
define i8 @src1(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !2
  call void @set(ptr %q), !noalias !2
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; EXPECT: correct
define i8 @src2(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !2
  call void @set(ptr %q)
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}
