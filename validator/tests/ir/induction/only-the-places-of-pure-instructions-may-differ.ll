; The alloca in the loop rules out cut points, so only congruence can prove these.

declare void @use(ptr, i32, i32)

define i32 @src(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; Hoisted, without its flag, and with a phi at the exit.
; EXPECT smt-to=300: correct
define i32 @tgt_0(i32 %n, i32 %x, ptr %p) {
entry:
  %k = add i32 %x, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %last = phi i32 [ %j, %loop ]
  ret i32 %last
}

; A latch that passes the values on.
; EXPECT smt-to=300: correct
define i32 @tgt_1(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %j = phi i32 [ 7, %entry ], [ %i, %latch ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %latch, label %exit
latch:
  br label %loop
exit:
  ret i32 %j
}

; Another flag.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_2(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nuw nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; The other phi.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_3(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %i
}

; Another value round the loop.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_4(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %next, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; A load is no function of its operand.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_5(i32 %n, i32 %x, ptr %p) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; New metadata.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_6(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p, !noundef !{}
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; A new attribute.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_7(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 noundef %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; The callee is given a slot.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_8(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  tail call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %j
}

; The branch the other way round.
; EXPECT smt-to=300: incorrect | bounded | unknown
define i32 @tgt_9(i32 %n, i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 7, %entry ], [ %i, %loop ]
  %slot = alloca i32
  %k = add nsw i32 %x, 3
  %v = load i32, ptr %p
  call void @use(ptr %slot, i32 %k, i32 %v)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %exit, label %loop
exit:
  ret i32 %j
}
