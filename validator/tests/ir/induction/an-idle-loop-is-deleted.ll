; The counter takes each value, so the loop ends.
; EXPECT @f: correct

define i32 @f(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %n
}

; TARGET
define i32 @f(i32 noundef %n) {
entry:
  br label %exit

exit:
  ret i32 %n
}
