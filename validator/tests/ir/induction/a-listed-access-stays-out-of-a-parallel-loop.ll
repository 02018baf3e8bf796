; The load comes to depend on the stores of earlier trips.
; EXPECT @f: bounded | unknown | incorrect

define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %a = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %a, !llvm.access.group !2
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  %v = load i32, ptr %q, !llvm.access.group !2
  ret i32 %v
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}

; TARGET
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %a = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %a, !llvm.access.group !2
  %t = add i64 %i, 1
  %e = icmp eq i64 %t, %n
  br i1 %e, label %ld, label %m
ld:
  %w = load i32, ptr %q, !llvm.access.group !2
  br label %m
m:
  %v = phi i32 [%w, %ld], [0, %loop]
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 %v
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
