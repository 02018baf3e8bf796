; The call is in no access group, so the source promises nothing.
; EXPECT @f: incorrect | unknown | bounded

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
define internal void @h(ptr %p) {
  %x = load i32, ptr %p, !llvm.access.group !0
  %y = add i32 %x, 1
  store i32 %y, ptr %p, !llvm.access.group !0
  ret void
}
define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  call void @h(ptr %p)
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X, !llvm.loop !1
X:
  ret i32 0
}

; TARGET

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  %x = load i32, ptr %p, !llvm.access.group !0
  %y = add i32 %x, 1
  store i32 %y, ptr %p, !llvm.access.group !0
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X, !llvm.loop !1
X:
  ret i32 0
}
