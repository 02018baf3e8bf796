; The bound does not reach the block that runs after 100,000 trips.

define i32 @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

; EXPECT smt-to=1000: unknown block-beyond-bound
define i32 @tgt(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %odd = icmp eq i32 %next, 100001
  br i1 %odd, label %rare, label %usual
rare:
  ret i32 1
usual:
  ret i32 0
}
