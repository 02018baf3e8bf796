; An edge that is never taken puts the second loop inside the first.
; EXPECT @f: bounded | unknown | incorrect

define void @f(i1 noundef %a, i32 noundef %n) {
entry:
  br label %outer
outer:
  br i1 %a, label %back, label %pre
back:
  call void @g()
  br label %outer, !llvm.loop !0
pre:
  br label %inner
inner:
  %i = phi i32 [0, %pre], [%j, %inner]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %inner, label %after
after:
  %z = icmp ne i32 %j, %n
  br label %exit
exit:
  ret void
}
declare void @g()
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; TARGET
define void @f(i1 noundef %a, i32 noundef %n) {
entry:
  br label %outer
outer:
  br i1 %a, label %back, label %pre
back:
  call void @g()
  br label %outer, !llvm.loop !0
pre:
  br label %inner
inner:
  %i = phi i32 [0, %pre], [%j, %inner]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %inner, label %after
after:
  %z = icmp ne i32 %j, %n
  br i1 %z, label %back2, label %exit
back2:
  br label %outer, !llvm.loop !0
exit:
  ret void
}
declare void @g()
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
