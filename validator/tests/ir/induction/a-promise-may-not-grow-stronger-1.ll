; A promise may not grow stronger.
; A fault that only a late iteration shows must never be `correct`.

!0 = !{!"root"}
!1 = !{!"a", !0, i64 0}
!2 = !{!"b", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

; EXPECT smt-to=900: correct
define i64 @src(i32 noundef %n, ptr noundef %p, ptr noundef %q) {
  store i64 0, ptr %p, !tbaa !3
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %t = load i64, ptr %q, !tbaa !3
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt1(i32 noundef %n, ptr noundef %p, ptr noundef %q) {
  store i64 0, ptr %p, !tbaa !3
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %t = load i64, ptr %q
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt2(i32 noundef %n, ptr noundef %p, ptr noundef %q) {
  store i64 0, ptr %p, !tbaa !3
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %t = load i64, ptr %q, !tbaa !4
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
