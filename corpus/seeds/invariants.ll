; RUN: opt -passes='loop-mssa(licm)' -S < %s
; RUN: opt -passes='loop-mssa(simple-loop-unswitch<nontrivial>)' -S < %s
; RUN: opt -passes=gvn -S < %s
; RUN: opt -passes=loop-rotate -S < %s
; Work that leaves a loop, which may not have run, or not under the same promises.

define void @hoist_arithmetic(i8 %n, i8 %x, i8 %y) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = mul nsw i8 %x, %y
  %b = udiv i8 %a, 3
  call void @use(i8 %b)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @regroup_sum(i8 %n, i8 %x, i8 %y) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = add nuw i8 %i, %x
  %b = add nuw i8 %a, %y
  call void @use(i8 %b)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @regroup_product(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = mul nsw i8 %i, %x
  %b = mul nsw i8 %a, 3
  call void @use(i8 %b)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @regroup_comparison(i8 %n, i8 %x) {
entry:
  %m = and i8 %x, 31
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = sub nsw i8 %m, %i
  %b = icmp slt i8 %a, 4
  call void @test(i1 %b)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @two_bounds(i8 %n, i8 %x, i8 %y) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = icmp ult i8 %i, %x
  %b = icmp ult i8 %i, %y
  %c = select i1 %a, i1 %b, i1 false
  call void @test(i1 %c)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @regroup_address(i8 %n, ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i8, ptr %p, i8 %i
  %b = getelementptr inbounds i8, ptr %a, i8 %x
  call void @keep(ptr %b)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @guarded_load(i8 %n, ptr noalias dereferenceable(1) %p, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %a = load i8, ptr %p, align 1, !range !0, !noundef !1
  call void @use(i8 %a)
  br label %latch

latch:
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @promote(i8 %n, ptr %p, ptr %q) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = load i32, ptr %p, align 4, !tbaa !2
  %b = add nsw i32 %a, 1
  store i32 %b, ptr %p, align 4, !tbaa !2
  store i16 0, ptr %q, align 2, !tbaa !3
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define i8 @promote_local(i8 %n, i8 %x) {
entry:
  %t = alloca i8, align 1
  store i8 0, ptr %t, align 1
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %c = icmp ult i8 %i, %x
  br i1 %c, label %then, label %latch

then:
  store i8 %i, ptr %t, align 1
  br label %latch

latch:
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  %r = load i8, ptr %t, align 1
  ret i8 %r
}

define i8 @sink(i8 %n, ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = load i8, ptr %p, align 1
  %b = shl nsw i8 %a, %i
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %b
}

define void @partly_invariant_condition(i8 %n, i1 %c, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %d = icmp ult i8 %i, %x
  %e = select i1 %d, i1 %c, i1 false
  br i1 %e, label %then, label %latch

then:
  call void @use(i8 %i)
  br label %latch

latch:
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @invariant_select(i8 %n, i1 %c, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = select i1 %c, i8 %i, i8 %x
  call void @use(i8 %a)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @keep(ptr)
declare void @test(i1)
declare void @use(i8)
!0 = !{i8 0, i8 10}
!1 = !{}
!2 = !{!4, !4, i64 0}
!3 = !{!5, !5, i64 0}
!4 = !{!"int", !6, i64 0}
!5 = !{!"short", !6, i64 0}
!6 = !{!"char", !7, i64 0}
!7 = !{!"types"}
