; The first trip runs before the loop.
; EXPECT @f: correct
; @g: the loop adds another number than the peeled trip.
; EXPECT @g: incorrect

define void @f(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 5
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @g(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 5
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; TARGET
define void @f(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop.preheader, label %exit

loop.preheader:
  br label %loop.peel.begin

loop.peel.begin:
  br label %loop.peel

loop.peel:
  %from.peel = getelementptr inbounds i32, ptr %b, i64 0
  %x.peel = load i32, ptr %from.peel, align 4
  %y.peel = add i32 %x.peel, 5
  %to.peel = getelementptr inbounds i32, ptr %a, i64 0
  store i32 %y.peel, ptr %to.peel, align 4
  %next.peel = add nuw nsw i64 0, 1
  %more.peel = icmp ne i64 %next.peel, %n
  br i1 %more.peel, label %loop.peel.next, label %exit.loopexit

loop.peel.next:
  br label %loop.peel.next1

loop.peel.next1:
  br label %loop.preheader.peel.newph

loop.preheader.peel.newph:
  br label %loop

loop:
  %i = phi i64 [ %next, %loop ], [ %next.peel, %loop.preheader.peel.newph ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 5
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.loopexit.loopexit, !llvm.loop !0

exit.loopexit.loopexit:
  br label %exit.loopexit

exit.loopexit:
  br label %exit

exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.peeled.count", i32 1}
!2 = !{!"llvm.loop.unroll.disable"}

define void @g(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop.preheader, label %exit

loop.preheader:
  br label %loop.peel.begin

loop.peel.begin:
  br label %loop.peel

loop.peel:
  %from.peel = getelementptr inbounds i32, ptr %b, i64 0
  %x.peel = load i32, ptr %from.peel, align 4
  %y.peel = add i32 %x.peel, 5
  %to.peel = getelementptr inbounds i32, ptr %a, i64 0
  store i32 %y.peel, ptr %to.peel, align 4
  %next.peel = add nuw nsw i64 0, 1
  %more.peel = icmp ne i64 %next.peel, %n
  br i1 %more.peel, label %loop.peel.next, label %exit.loopexit

loop.peel.next:
  br label %loop.peel.next1

loop.peel.next1:
  br label %loop.preheader.peel.newph

loop.preheader.peel.newph:
  br label %loop

loop:
  %i = phi i64 [ %next, %loop ], [ %next.peel, %loop.preheader.peel.newph ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 6
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.loopexit.loopexit, !llvm.loop !0

exit.loopexit.loopexit:
  br label %exit.loopexit

exit.loopexit:
  br label %exit

exit:
  ret void
}
