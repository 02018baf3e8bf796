; The store of p[i + 1] = p[i] joins the group that the loop lists.
; EXPECT @f: incorrect

!0 = distinct !{!0, !1}
!2 = distinct !{}
!3 = distinct !{}
!1 = !{!"llvm.loop.parallel_accesses", !2}
define i32 @f(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %x = getelementptr i32, ptr %p, i32 %i
  %y = getelementptr i32, ptr %x, i32 1
  %v = load i32, ptr %x, !llvm.access.group !2
  store i32 %v, ptr %y, !llvm.access.group !3
  br label %latch
latch:
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i1, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 0
}

; TARGET
!0 = distinct !{!0, !1}
!2 = distinct !{}
!3 = distinct !{}
!1 = !{!"llvm.loop.parallel_accesses", !2}
define i32 @f(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %x = getelementptr i32, ptr %p, i32 %i
  %y = getelementptr i32, ptr %x, i32 1
  %v = load i32, ptr %x, !llvm.access.group !2
  store i32 %v, ptr %y, !llvm.access.group !2
  br label %latch
latch:
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i1, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 0
}
