; Each way of an invariant branch gets a loop of its own.
; EXPECT @f: correct
; @g: one copy stores the other value.
; EXPECT @g: incorrect

define void @f(ptr noundef %p, i1 noundef %c, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i64 %i
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %at, align 4
  br label %latch
two:
  store i32 2, ptr %at, align 4
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @g(ptr noundef %p, i1 noundef %c, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i64 %i
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %at, align 4
  br label %latch
two:
  store i32 2, ptr %at, align 4
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; TARGET
define void @f(ptr noundef %p, i1 noundef %c, i64 noundef %n) {
entry:
  br i1 %c, label %entry.split.us, label %entry.split

entry.split.us:
  br label %loop.us

loop.us:
  %i.us = phi i64 [ 0, %entry.split.us ], [ %next.us, %latch.us ]
  %at.us = getelementptr i32, ptr %p, i64 %i.us
  br label %one.us

one.us:
  store i32 1, ptr %at.us, align 4
  br label %latch.us

latch.us:
  %next.us = add i64 %i.us, 1
  %more.us = icmp ne i64 %next.us, %n
  br i1 %more.us, label %loop.us, label %exit.split.us

exit.split.us:
  br label %exit

entry.split:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry.split ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i64 %i
  br label %two

two:
  store i32 2, ptr %at, align 4
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.split

exit.split:
  br label %exit

exit:
  ret void
}

define void @g(ptr noundef %p, i1 noundef %c, i64 noundef %n) {
entry:
  br i1 %c, label %entry.split.us, label %entry.split

entry.split.us:
  br label %loop.us

loop.us:
  %i.us = phi i64 [ 0, %entry.split.us ], [ %next.us, %latch.us ]
  %at.us = getelementptr i32, ptr %p, i64 %i.us
  br label %one.us

one.us:
  store i32 1, ptr %at.us, align 4
  br label %latch.us

latch.us:
  %next.us = add i64 %i.us, 1
  %more.us = icmp ne i64 %next.us, %n
  br i1 %more.us, label %loop.us, label %exit.split.us

exit.split.us:
  br label %exit

entry.split:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry.split ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i64 %i
  br label %two

two:
  store i32 1, ptr %at, align 4
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit.split

exit.split:
  br label %exit

exit:
  ret void
}
