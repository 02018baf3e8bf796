; The linker may take another body.

define weak i32 @sum(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s.0 = phi i32 [ 5, %entry ], [ %new, %loop ]
  %new = xor i32 %s.0, %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %new
}

define i32 @src(i32 noundef %n) {
entry:
  %r = call i32 @sum(i32 %n)
  ret i32 %r
}

; The callee's body.
; EXPECT no-undef smt-to=300: incorrect | unknown
define i32 @tgt_0(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s.0 = phi i32 [ 5, %entry ], [ %new, %loop ]
  %new = xor i32 %s.0, %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %new
}
