; Inlining brings the accesses into the loop that names their group.
; EXPECT @f: incorrect

define internal void @h(ptr %p) {
  %x = load i32, ptr %p, !llvm.access.group !0
  %y = add i32 %x, 1
  store i32 %y, ptr %p, !llvm.access.group !0
  ret void
}
define void @f(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @h(ptr %p)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}

; TARGET
define void @f(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p, !llvm.access.group !0
  %y = add i32 %x, 1
  store i32 %y, ptr %p, !llvm.access.group !0
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
