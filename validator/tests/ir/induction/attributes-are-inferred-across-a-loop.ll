; What no path can break is proved whatever the trip count.

@flag = global i8 0

define void @src(ptr %from, ptr %to, ptr %kept) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %p
  %is_late = icmp eq i64 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store ptr %kept, ptr %to
  store i8 0, ptr @flag
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i8 %v, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; All of these hold.
; EXPECT no-undef smt-to=300: correct
define void @tgt_0(ptr readonly captures(none) %from, ptr writeonly captures(none) %to, ptr %kept) nofree memory(write, argmem: readwrite) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %p
  %is_late = icmp eq i64 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store ptr %kept, ptr %to
  store i8 0, ptr @flag
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i8 %v, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; It is written.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_1(ptr %from, ptr readonly %to, ptr %kept) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %p
  %is_late = icmp eq i64 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store ptr %kept, ptr %to
  store i8 0, ptr @flag
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i8 %v, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; It is read.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_2(ptr writeonly %from, ptr %to, ptr %kept) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %p
  %is_late = icmp eq i64 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store ptr %kept, ptr %to
  store i8 0, ptr @flag
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i8 %v, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; It is stored.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_3(ptr %from, ptr %to, ptr captures(none) %kept) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %p
  %is_late = icmp eq i64 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store ptr %kept, ptr %to
  store i8 0, ptr @flag
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i8 %v, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; A global is written.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_4(ptr %from, ptr %to, ptr %kept) memory(argmem: readwrite) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %from, i64 %i
  %v = load i8, ptr %p
  %is_late = icmp eq i64 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store ptr %kept, ptr %to
  store i8 0, ptr @flag
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i8 %v, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
