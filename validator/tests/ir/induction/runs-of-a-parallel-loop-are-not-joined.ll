; The target flattens the nest, and its loop then carries a dependence.
; EXPECT @f: bounded | unknown | incorrect

declare i1 @more(i64) memory(none) nounwind willreturn
define void @f(ptr noundef %p, i1 noundef %again) {
entry:
  br label %outer
outer:
  br label %loop
loop:
  %i = phi i64 [0,%outer],[%i1,%loop]
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g, !llvm.access.group !0
  %v1 = add i8 %v,1
  store i8 %v1, ptr %g, !llvm.access.group !0
  %i1 = add i64 %i,1
  %c = icmp ne i64 %i1,100000
  br i1 %c,label %loop,label %latch, !llvm.loop !1
latch:
  %z = icmp ne i8 %v1,0
  br i1 %z,label %outer,label %exit
exit:
  ret void
}
!0=distinct !{}
!1=distinct !{!1,!2}
!2=!{!"llvm.loop.parallel_accesses",!0}

; TARGET
declare i1 @more(i64) memory(none) nounwind willreturn
define void @f(ptr noundef %p, i1 noundef %again) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i2,%loop]
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g, !llvm.access.group !0
  %v1 = add i8 %v,1
  store i8 %v1, ptr %g, !llvm.access.group !0
  %i1 = add i64 %i,1
  %c = icmp ne i64 %i1,100000
  %i2 = select i1 %c, i64 %i1, i64 0
  %z = icmp ne i8 %v1,0
  %go = select i1 %c, i1 true, i1 %z
  br i1 %go,label %loop,label %exit, !llvm.loop !1
exit:
  ret void
}
!0=distinct !{}
!1=distinct !{!1,!2}
!2=!{!"llvm.loop.parallel_accesses",!0}
