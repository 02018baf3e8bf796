; All trips of the second loop share the last instance of the scope.
; EXPECT @f: bounded | unknown | incorrect

define void @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i64 noundef %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %b, !noalias !2
  store i32 %v, ptr %a, !alias.scope !2
  %j = add i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

; TARGET
define void @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i64 noundef %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %l]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %b, !noalias !2
  store i32 %v, ptr %a, !alias.scope !2
  %j = add i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %l, label %exit
l:
  %d = icmp ne i64 %j, %m
  br i1 %d, label %loop, label %loop.2
loop.2:
  %i2 = phi i64 [%j, %l], [%j2, %loop.2]
  %a2 = getelementptr i32, ptr %p, i64 %i2
  %b2 = getelementptr i32, ptr %q, i64 %i2
  %v2 = load i32, ptr %b2, !noalias !2
  store i32 %v2, ptr %a2, !alias.scope !2
  %j2 = add i64 %i2, 1
  %c2 = icmp ne i64 %j2, %n
  br i1 %c2, label %loop.2, label %exit
exit:
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
