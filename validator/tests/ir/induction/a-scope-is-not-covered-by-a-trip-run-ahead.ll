; The first loop of the target makes an access of the trip that starts the second.
; EXPECT @f: bounded | unknown | incorrect

define void @f(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%latch]
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %c = icmp eq i64 %i,100000
  br i1 %c,label %rd,label %wr
rd:
  %v = load i32, ptr @g, !noalias !12
  br label %latch
wr:
  store i32 1, ptr %p, !alias.scope !12
  br label %latch
latch:
  %i1 = add i64 %i,1
  br i1 %c,label %exit,label %loop
exit:
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
!10=distinct !{!10,!"dom"}
!11=distinct !{!11,!10,!"s"}
!12=!{!11}
@g = global i32 0

; TARGET
define void @f(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%more]
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %c = icmp eq i64 %i,100000
  br i1 %c,label %rd,label %wr
rd:
  %v = load i32, ptr @g, !noalias !12
  br label %latch
wr:
  store i32 1, ptr %p, !alias.scope !12
  %nx = add i64 %i,1
  %l = icmp eq i64 %nx,100000
  br i1 %l,label %pre,label %no
pre:
  %x = load i32, ptr @g, !noalias !12
  br label %no
no:
  br label %latch
latch:
  %i1 = add i64 %i,1
  %sw = icmp eq i64 %i1,100000
  br i1 %c,label %exit,label %more
more:
  br i1 %sw,label %loop.b,label %loop
loop.b:
  %i.b = phi i64 [%i1,%more],[%i1.b,%latch.b]
  %c.b = icmp eq i64 %i.b,100000
  br i1 %c.b,label %rd.b,label %wr.b
rd.b:
  %v.b = load i32, ptr @g
  br label %latch.b
wr.b:
  store i32 1, ptr %p
  br label %latch.b
latch.b:
  %i1.b = add i64 %i.b,1
  br i1 %c.b,label %exit,label %loop.b
exit:
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
!10=distinct !{!10,!"dom"}
!11=distinct !{!11,!10,!"s"}
!12=!{!11}
@g = global i32 0
