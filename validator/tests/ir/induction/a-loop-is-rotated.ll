; The test moves from the head to the latch.
; EXPECT @f: correct
; @g: the test at the latch lets one more trip run.
; EXPECT @g: incorrect

define i32 @f(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %at, align 4
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %i
}

define i32 @g(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %at, align 4
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %i
}

; TARGET
define i32 @f(ptr noundef %p, i32 noundef %n) {
entry:
  %more1 = icmp slt i32 0, %n
  br i1 %more1, label %body.lr.ph, label %exit

body.lr.ph:
  br label %body

body:
  %i2 = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
  %at = getelementptr i32, ptr %p, i32 %i2
  store i32 %i2, ptr %at, align 4
  %next = add nsw i32 %i2, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %head.exit_crit_edge

head.exit_crit_edge:
  %split = phi i32 [ %next, %body ]
  br label %exit

exit:
  %i.lcssa = phi i32 [ %split, %head.exit_crit_edge ], [ 0, %entry ]
  ret i32 %i.lcssa
}

define i32 @g(ptr noundef %p, i32 noundef %n) {
entry:
  %more1 = icmp slt i32 0, %n
  br i1 %more1, label %body.lr.ph, label %exit

body.lr.ph:
  br label %body

body:
  %i2 = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
  %at = getelementptr i32, ptr %p, i32 %i2
  store i32 %i2, ptr %at, align 4
  %next = add nsw i32 %i2, 1
  %more = icmp sle i32 %next, %n
  br i1 %more, label %body, label %head.exit_crit_edge

head.exit_crit_edge:
  %split = phi i32 [ %next, %body ]
  br label %exit

exit:
  %i.lcssa = phi i32 [ %split, %head.exit_crit_edge ], [ 0, %entry ]
  ret i32 %i.lcssa
}
