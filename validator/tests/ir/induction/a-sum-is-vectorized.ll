; Each lane has a sum of its own, and they are added after the loop.
; EXPECT @f: correct
; @g: the sums of the lanes may overflow where the whole does not.
; EXPECT @g: incorrect

define i32 @f(ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %sum = add i32 %s, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %sum, %loop ]
  ret i32 %r
}

define i32 @g(ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %sum = add i32 %s, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %sum, %loop ]
  ret i32 %r
}

; TARGET
define i32 @f(ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop.preheader, label %exit

loop.preheader:
  %min.iters.check = icmp ult i64 %n, 4
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i64 %n, 4
  %n.vec = sub i64 %n, %n.mod.vf
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %1, %vector.body ]
  %0 = getelementptr inbounds i32, ptr %b, i64 %index
  %wide.load = load <4 x i32>, ptr %0, align 4
  %1 = add <4 x i32> %vec.phi, %wide.load
  %index.next = add nuw i64 %index, 4
  %2 = icmp eq i64 %index.next, %n.vec
  br i1 %2, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %3 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %1)
  %cmp.n = icmp eq i64 %n, %n.vec
  br i1 %cmp.n, label %exit.loopexit, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i64 [ %n.vec, %middle.block ], [ 0, %loop.preheader ]
  %bc.merge.rdx = phi i32 [ %3, %middle.block ], [ 0, %loop.preheader ]
  br label %loop

loop:
  %i = phi i64 [ %next, %loop ], [ %bc.resume.val, %scalar.ph ]
  %s = phi i32 [ %sum, %loop ], [ %bc.merge.rdx, %scalar.ph ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %sum = add i32 %s, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.loopexit, !llvm.loop !3

exit.loopexit:
  %sum.lcssa = phi i32 [ %sum, %loop ], [ %3, %middle.block ]
  br label %exit

exit:
  %r = phi i32 [ 0, %entry ], [ %sum.lcssa, %exit.loopexit ]
  ret i32 %r
}

declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !2, !1}

define i32 @g(ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop.preheader, label %exit

loop.preheader:
  %min.iters.check = icmp ult i64 %n, 4
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i64 %n, 4
  %n.vec = sub i64 %n, %n.mod.vf
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %1, %vector.body ]
  %0 = getelementptr inbounds i32, ptr %b, i64 %index
  %wide.load = load <4 x i32>, ptr %0, align 4
  %1 = add nsw <4 x i32> %vec.phi, %wide.load
  %index.next = add nuw i64 %index, 4
  %2 = icmp eq i64 %index.next, %n.vec
  br i1 %2, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %3 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %1)
  %cmp.n = icmp eq i64 %n, %n.vec
  br i1 %cmp.n, label %exit.loopexit, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i64 [ %n.vec, %middle.block ], [ 0, %loop.preheader ]
  %bc.merge.rdx = phi i32 [ %3, %middle.block ], [ 0, %loop.preheader ]
  br label %loop

loop:
  %i = phi i64 [ %next, %loop ], [ %bc.resume.val, %scalar.ph ]
  %s = phi i32 [ %sum, %loop ], [ %bc.merge.rdx, %scalar.ph ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %sum = add i32 %s, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.loopexit, !llvm.loop !3

exit.loopexit:
  %sum.lcssa = phi i32 [ %sum, %loop ], [ %3, %middle.block ]
  br label %exit

exit:
  %r = phi i32 [ 0, %entry ], [ %sum.lcssa, %exit.loopexit ]
  ret i32 %r
}
