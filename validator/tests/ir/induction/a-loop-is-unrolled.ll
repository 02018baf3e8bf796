; Two trips become one, and an epilogue takes the odd one.
; EXPECT @f: correct
; @g: the second copy adds another number.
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
  %0 = add i64 %n, -1
  %xtraiter = and i64 %n, 1
  %1 = icmp ult i64 %0, 1
  br i1 %1, label %loop.epil.preheader, label %loop.preheader.new

loop.preheader.new:
  %unroll_iter = sub i64 %n, %xtraiter
  br label %loop

loop:
  %i = phi i64 [ 0, %loop.preheader.new ], [ %next.1, %loop ]
  %niter = phi i64 [ 0, %loop.preheader.new ], [ %niter.next.1, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 5
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %from.1 = getelementptr inbounds i32, ptr %b, i64 %next
  %x.1 = load i32, ptr %from.1, align 4
  %y.1 = add i32 %x.1, 5
  %to.1 = getelementptr inbounds i32, ptr %a, i64 %next
  store i32 %y.1, ptr %to.1, align 4
  %next.1 = add nuw nsw i64 %i, 2
  %niter.next.1 = add i64 %niter, 2
  %niter.ncmp.1 = icmp ne i64 %niter.next.1, %unroll_iter
  br i1 %niter.ncmp.1, label %loop, label %exit.loopexit.unr-lcssa, !llvm.loop !0

exit.loopexit.unr-lcssa:
  %i.unr = phi i64 [ %next.1, %loop ]
  %lcmp.mod = icmp ne i64 %xtraiter, 0
  br i1 %lcmp.mod, label %loop.epil.preheader, label %exit.loopexit

loop.epil.preheader:
  %i.epil.init = phi i64 [ 0, %loop.preheader ], [ %i.unr, %exit.loopexit.unr-lcssa ]
  %lcmp.mod1 = icmp ne i64 %xtraiter, 0
  call void @llvm.assume(i1 %lcmp.mod1)
  br label %loop.epil

loop.epil:
  %from.epil = getelementptr inbounds i32, ptr %b, i64 %i.epil.init
  %x.epil = load i32, ptr %from.epil, align 4
  %y.epil = add i32 %x.epil, 5
  %to.epil = getelementptr inbounds i32, ptr %a, i64 %i.epil.init
  store i32 %y.epil, ptr %to.epil, align 4
  br label %exit.loopexit

exit.loopexit:
  br label %exit

exit:
  ret void
}

declare void @llvm.assume(i1 noundef) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

define void @g(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop.preheader, label %exit

loop.preheader:
  %0 = add i64 %n, -1
  %xtraiter = and i64 %n, 1
  %1 = icmp ult i64 %0, 1
  br i1 %1, label %loop.epil.preheader, label %loop.preheader.new

loop.preheader.new:
  %unroll_iter = sub i64 %n, %xtraiter
  br label %loop

loop:
  %i = phi i64 [ 0, %loop.preheader.new ], [ %next.1, %loop ]
  %niter = phi i64 [ 0, %loop.preheader.new ], [ %niter.next.1, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 5
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %from.1 = getelementptr inbounds i32, ptr %b, i64 %next
  %x.1 = load i32, ptr %from.1, align 4
  %y.1 = add i32 %x.1, 6
  %to.1 = getelementptr inbounds i32, ptr %a, i64 %next
  store i32 %y.1, ptr %to.1, align 4
  %next.1 = add nuw nsw i64 %i, 2
  %niter.next.1 = add i64 %niter, 2
  %niter.ncmp.1 = icmp ne i64 %niter.next.1, %unroll_iter
  br i1 %niter.ncmp.1, label %loop, label %exit.loopexit.unr-lcssa, !llvm.loop !0

exit.loopexit.unr-lcssa:
  %i.unr = phi i64 [ %next.1, %loop ]
  %lcmp.mod = icmp ne i64 %xtraiter, 0
  br i1 %lcmp.mod, label %loop.epil.preheader, label %exit.loopexit

loop.epil.preheader:
  %i.epil.init = phi i64 [ 0, %loop.preheader ], [ %i.unr, %exit.loopexit.unr-lcssa ]
  %lcmp.mod1 = icmp ne i64 %xtraiter, 0
  call void @llvm.assume(i1 %lcmp.mod1)
  br label %loop.epil

loop.epil:
  %from.epil = getelementptr inbounds i32, ptr %b, i64 %i.epil.init
  %x.epil = load i32, ptr %from.epil, align 4
  %y.epil = add i32 %x.epil, 5
  %to.epil = getelementptr inbounds i32, ptr %a, i64 %i.epil.init
  store i32 %y.epil, ptr %to.epil, align 4
  br label %exit.loopexit

exit.loopexit:
  br label %exit

exit:
  ret void
}
