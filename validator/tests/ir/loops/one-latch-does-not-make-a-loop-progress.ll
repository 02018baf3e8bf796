; LLVM takes the properties of a loop only from latches that agree.
; EXPECT @f: incorrect

define void @f(i1 noundef %a, i1 noundef %b) {
e:
  br label %h
h:
  br i1 %a, label %h, label %l, !llvm.loop !0
l:
  br i1 %b, label %h, label %x
x:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; TARGET

define void @f(i1 noundef %a, i1 noundef %b) {
e:
  br label %h
h:
  br label %x
x:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
