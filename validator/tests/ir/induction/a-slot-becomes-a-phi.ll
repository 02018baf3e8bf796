; A slot that is only loaded and stored is promoted in the source too.

define i32 @src(i32 noundef %n) {
entry:
  %s = alloca { i32, i32 }
  %second = getelementptr inbounds { i32, i32 }, ptr %s, i32 0, i32 1
  store i32 5, ptr %second
  store i32 9, ptr %s
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %second
  %new = xor i32 %old, %i
  store i32 %new, ptr %second
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %r = load i32, ptr %second
  ret i32 %r
}

; As sroa leaves it.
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

; The other field.
; EXPECT no-undef smt-to=300: incorrect
define i32 @tgt_1(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s.0 = phi i32 [ 9, %entry ], [ %new, %loop ]
  %new = xor i32 %s.0, %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %new
}

; Wrong only after many trips.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define i32 @tgt_2(i32 noundef %n) {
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
