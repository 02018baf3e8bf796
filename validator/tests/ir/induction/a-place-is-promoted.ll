; The sum stays in a register, and is stored after the loop.
; EXPECT @f: bounded defined-inputs
; @g: the store after the loop is gone.
; EXPECT @g: incorrect

define void @f(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %old = load i32, ptr %a, align 4
  %new = add i32 %old, %x
  store i32 %new, ptr %a, align 4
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
  %old = load i32, ptr %a, align 4
  %new = add i32 %old, %x
  store i32 %new, ptr %a, align 4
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
  %a.promoted = load i32, ptr %a, align 4
  br label %loop

loop:
  %new1 = phi i32 [ %new, %loop ], [ %a.promoted, %loop.preheader ]
  %i = phi i64 [ %next, %loop ], [ 0, %loop.preheader ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %new = add i32 %new1, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.loopexit

exit.loopexit:
  %new.lcssa = phi i32 [ %new, %loop ]
  store i32 %new.lcssa, ptr %a, align 4
  br label %exit

exit:
  ret void
}

define void @g(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop.preheader, label %exit

loop.preheader:
  %a.promoted = load i32, ptr %a, align 4
  br label %loop

loop:
  %new1 = phi i32 [ %new, %loop ], [ %a.promoted, %loop.preheader ]
  %i = phi i64 [ %next, %loop ], [ 0, %loop.preheader ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %new = add i32 %new1, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.loopexit

exit.loopexit:
  %new.lcssa = phi i32 [ %new, %loop ]
  br label %exit

exit:
  ret void
}
