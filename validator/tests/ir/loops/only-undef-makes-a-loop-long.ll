; The target returns 1 after 200 trips.
; EXPECT @f: bounded

define i32 @f(i8 %x) {
entry:
  %z = and i8 %x, 0
  %t = icmp eq i8 %z, 0
  br i1 %t, label %go, label %no
no:
  unreachable
go:
  ret i32 0
}

; TARGET

define i32 @f(i8 %x) {
entry:
  %z = and i8 %x, 0
  %t = icmp eq i8 %z, 0
  br i1 %t, label %go, label %no
no:
  unreachable
go:
  %d = sub i8 %x, %x
  %n = freeze i8 %d
  br label %loop
loop:
  %i = phi i8 [ 0, %go ], [ %i1, %loop ]
  %i1 = add i8 %i, 1
  %c = icmp ult i8 %i, %n
  br i1 %c, label %loop, label %exit
exit:
  %e = icmp eq i8 %i, 200
  %r = zext i1 %e to i32
  ret i32 %r
}
