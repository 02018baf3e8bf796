; The narrow store changes what the wide load sees, on one late trip.

define i32 @src(i32 noundef %n) {
entry:
  %s = alloca i32
  %byte = getelementptr i8, ptr %s, i64 1
  store i32 5, ptr %s
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp eq i32 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  store i8 1, ptr %byte
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %r = load i32, ptr %s
  ret i32 %r
}

; As if the parts were apart.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define i32 @tgt_0(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp eq i32 %i, 100000
  br i1 %is_late, label %late, label %latch
late:
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 5
}
