; RUN: opt -passes=indvars -S < %s
; RUN: opt -passes=loop-reduce -S < %s
; RUN: opt -passes=loop-idiom -S < %s
; RUN: opt -passes=loop-deletion -S < %s
; RUN: opt -passes=loop-unroll -S < %s
; RUN: opt -passes=constraint-elimination -S < %s
; Counters that are widened, compared, replaced by their last value or counted in another way.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @last_value(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %new = add nsw i8 %acc, %x
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %new
}

define i8 @triangular(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %new = add nuw i8 %acc, %i
  %next = add nuw nsw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %acc
}

define i8 @large_step(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 3
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %next
}

define i8 @downwards(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, -2
  %more = icmp sgt i8 %i, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %i
}

define i8 @until_equal(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %new = add i8 %acc, 5
  %next = add nuw i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %new
}

define void @widen(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = sub nsw i8 %i, %x
  %w = sext i8 %a to i32
  call void @wide(i32 %w)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @widen_unsigned(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = add nuw i8 %i, 2
  %w = zext i8 %a to i32
  call void @wide(i32 %w)
  %c = icmp slt i8 %i, %x
  call void @test(i1 %c)
  %next = add nuw nsw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @narrow_test(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %t = trunc i32 %i to i8
  call void @wide(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i8 %t, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @remainder_of_counter(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = srem i8 %i, 4
  %b = sdiv i8 %i, 2
  %c = add i8 %a, %b
  call void @use(i8 %c)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, 4
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @twin_counters(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %new = add i8 %acc, 1
  call void @use(i8 %new)
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define i8 @range_check(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %c = icmp ult i8 %i, %x
  br i1 %c, label %latch, label %fail

fail:
  ret i8 -1

latch:
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %i
}

define void @first_round_differs(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %c = icmp eq i8 %i, 0
  br i1 %c, label %then, label %latch

then:
  call void @use(i8 %n)
  br label %latch

latch:
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @fill(i64 %n, ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %g = getelementptr inbounds i16, ptr %p, i64 %i
  store i16 0, ptr %g, align 2
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @copy_shifted(i64 %n, ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %g = getelementptr inbounds i16, ptr %p, i64 %i
  %h = getelementptr inbounds i16, ptr %g, i64 1
  %a = load i16, ptr %h, align 2
  store i16 %a, ptr %g, align 2
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define i8 @count_significant_bits(i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %new = lshr i8 %acc, 1
  %next = add nuw nsw i8 %i, 1
  %more = icmp ne i8 %new, 0
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %next
}

define i8 @shift_until_bit(i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ %x, %entry ], [ %new, %loop ]
  %new = shl i8 %acc, 1
  %bit = and i8 %acc, 16
  %next = add nuw nsw i8 %i, 1
  %more = icmp eq i8 %bit, 0
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %new
}

define void @float_counter() {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi float [ 0.0, %entry ], [ %new, %loop ]
  %new = fadd float %acc, 1.0
  %w = fptosi float %acc to i32
  call void @wide(i32 %w)
  %next = add nuw nsw i8 %i, 1
  %more = fcmp olt float %new, 3.0
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @test(i1)
declare void @use(i8)
declare void @wide(i32)
