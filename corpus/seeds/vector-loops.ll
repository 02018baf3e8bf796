; RUN: opt -passes=loop-vectorize -S < %s
; Loops to be vectorized: reductions, recurrences, guarded work and arrays that may overlap.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @sum(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %new = add nsw i8 %acc, %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !2

exit:
  ret i8 %new
}

define i8 @difference(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %new = sub nuw i8 %acc, %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret i8 %new
}

define i8 @greatest(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %c = icmp sgt i8 %a, %acc
  %new = select i1 %c, i8 %a, i8 %acc
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !4

exit:
  ret i8 %new
}

define i8 @any(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %c = icmp eq i8 %a, 3
  %new = select i1 %c, i8 7, i8 %acc
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !5

exit:
  ret i8 %new
}

define i8 @last_index(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %c = icmp ult i8 %a, 3
  %t = trunc i64 %i to i8
  %new = select i1 %c, i8 %t, i8 %acc
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !6

exit:
  ret i8 %new
}

define i8 @conditional_sum(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %c = icmp slt i8 %a, %x
  %s = add nsw i8 %acc, %a
  %new = select i1 %c, i8 %s, i8 %acc
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !7

exit:
  ret i8 %new
}

define i8 @previous_element(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %new = xor i8 %a, %x
  %d = sub nsw i8 %new, %acc
  store i8 %d, ptr %g, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !8

exit:
  ret i8 %acc
}

define i8 @second_counter(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %new = add nsw i8 %acc, 3
  %d = or i8 %a, %acc
  store i8 %d, ptr %g, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !9

exit:
  ret i8 %new
}

define void @narrowed(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %w = zext i8 %a to i32
  %s = add nuw nsw i32 %w, 200
  %h = lshr i32 %s, 1
  %t = trunc i32 %h to i8
  store i8 %t, ptr %g, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !10

exit:
  ret void
}

define void @guarded_division(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %c = icmp ne i8 %a, 0
  br i1 %c, label %then, label %latch

then:
  %d = udiv i8 %x, %a
  br label %latch

latch:
  %s = phi i8 [ %d, %then ], [ 0, %loop ]
  store i8 %s, ptr %g, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !11

exit:
  ret void
}

define void @overlapping(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %h = getelementptr inbounds i8, ptr %g, i64 2
  %d = add i8 %a, %x
  store i8 %d, ptr %h, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !12

exit:
  ret void
}

define void @reversed(ptr %p, i8 %x, ptr noalias %q) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %a = load i8, ptr %g, align 1
  %j = sub nuw nsw i64 4, %i
  %h = getelementptr inbounds i8, ptr %q, i64 %j
  store i8 %a, ptr %h, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %exit, !llvm.loop !13

exit:
  ret void
}

!0 = !{!"llvm.loop.vectorize.width", i32 2}
!1 = !{!"llvm.loop.interleave.count", i32 1}
!2 = distinct !{!2, !0, !1}
!3 = distinct !{!3, !0, !1}
!4 = distinct !{!4, !0, !1}
!5 = distinct !{!5, !0, !1}
!6 = distinct !{!6, !0, !1}
!7 = distinct !{!7, !0, !1}
!8 = distinct !{!8, !0, !1}
!9 = distinct !{!9, !0, !1}
!10 = distinct !{!10, !0, !1}
!11 = distinct !{!11, !0, !1}
!12 = distinct !{!12, !0, !1}
!13 = distinct !{!13, !0, !1}
