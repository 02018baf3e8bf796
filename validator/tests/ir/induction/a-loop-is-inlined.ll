; A call that the target no longer makes is inlined in the source too.

define i32 @sum(i32 noundef %n) {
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
; EXPECT no-undef smt-to=300: correct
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

; Wrong only after many trips.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define i32 @tgt_1(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s.0 = phi i32 [ 5, %entry ], [ %new, %loop ]
  %low = and i32 %i, 65535
  %new = xor i32 %s.0, %low
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %new
}
