; Alias metadata.

declare void @any()
!0 = !{!"root"}
!1 = !{!"a", !0, i64 0}
!2 = !{!"b", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}

; EXPECT: correct
define i8 @src1(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: correct
define i8 @src2(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !3
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2a(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !3
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt2b(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src3(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !7
  store i8 2, ptr %q, !noalias !7
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt3(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !7
  store i8 2, ptr %q, !noalias !7
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: correct
define i8 @src4(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !7
  store i8 2, ptr %q, !alias.scope !7
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt4a(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !7
  store i8 2, ptr %q, !alias.scope !7
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt4b(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !7
  store i8 2, ptr %q, !noalias !7
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src5(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  call void @any(), !tbaa !4
  ret i8 0
}

; EXPECT: correct
define i8 @tgt5(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  call void @any(), !tbaa !3
  ret i8 0
}

; EXPECT: correct
define i8 @src6(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  call void @any(), !tbaa !3
  ret i8 0
}

; EXPECT: incorrect
define i8 @tgt6(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !tbaa !3
  call void @any(), !tbaa !4
  ret i8 0
}
