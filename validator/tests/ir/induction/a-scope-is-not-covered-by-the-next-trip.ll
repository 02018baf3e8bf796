; The last trip of the target makes an access of the next one of the source, in its own instance of the scope.
; EXPECT @f: bounded | unknown | incorrect

define void @f(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%latch]
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %c = icmp eq i64 %i,100001
  br i1 %c,label %rd,label %wr
rd:
  store i32 2, ptr %q, !noalias !12
  br label %latch
wr:
  %z = icmp eq i64 %i,0
  br i1 %z,label %latch,label %wr2
wr2:
  %v = load i32, ptr %p, !alias.scope !12
  br label %latch
latch:
  %i1 = add i64 %i,1
  br i1 %c,label %exit,label %loop
exit:
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0=!{!"root"}
!1=!{!"int",!0,i64 0}
!2=!{!"float",!0,i64 0}
!3=!{!1,!1,i64 0}
!4=!{!2,!2,i64 0}
!10=distinct !{!10,!"dom"}
!11=distinct !{!11,!10,!"s"}
!12=!{!11}
!20=distinct !{!20,!21}
!21=!{!"llvm.loop.peeled.count",i32 1}

; TARGET
define void @f(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [1,%entry],[%i1,%latch]
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %z = icmp eq i64 %i,0
  %k = icmp eq i64 %i,100001
  br i1 %k,label %rd,label %wr
wr:
  br i1 %z,label %wr3,label %wr2
wr2:
  %v = load i32, ptr %p, !alias.scope !12
  br label %wr3
wr3:
  %n1 = icmp eq i64 %i,100000
  br i1 %n1,label %rd,label %latch
rd:
  store i32 2, ptr %q, !noalias !12
  br label %latch
latch:
  %c = phi i1 [true,%rd],[false,%wr3]
  %i1 = add i64 %i,1
  br i1 %c,label %exit,label %loop, !llvm.loop !20
exit:
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0=!{!"root"}
!1=!{!"int",!0,i64 0}
!2=!{!"float",!0,i64 0}
!3=!{!1,!1,i64 0}
!4=!{!2,!2,i64 0}
!10=distinct !{!10,!"dom"}
!11=distinct !{!11,!10,!"s"}
!12=!{!11}
!20=distinct !{!20,!21}
!21=!{!"llvm.loop.peeled.count",i32 1}
