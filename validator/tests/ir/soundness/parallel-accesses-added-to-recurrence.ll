; Each trip reads the element that the last one stored, which is UB under the added llvm.loop.parallel_accesses.

!0 = distinct !{}
!1 = distinct !{!1}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.parallel_accesses", !0}

define void @src(i32 noundef %m, ptr noundef %p)  {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %l]
  %q = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %q, !llvm.access.group !0
  %r = getelementptr i8, ptr %q, i32 1
  store i8 %v, ptr %r, !llvm.access.group !0
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, %m
  br i1 %c, label %l, label %y, !llvm.loop !1
y:
  ret void
}

; EXPECT: incorrect
define void @tgt(i32 noundef %m, ptr noundef %p)  {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %l]
  %q = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %q, !llvm.access.group !0
  %r = getelementptr i8, ptr %q, i32 1
  store i8 %v, ptr %r, !llvm.access.group !0
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, %m
  br i1 %c, label %l, label %y, !llvm.loop !2
y:
  ret void
}
