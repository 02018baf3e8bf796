; With %a true and %b poison the source gives 1 and the target poison. No bytes are merged, so this is not partly-poison-integer.
define i8 @src(i1 %a, ptr %p) {
  %v = load i8, ptr %p
  %b = icmp eq i8 %v, 0
  %s = select i1 %a, i1 true, i1 %b
  %r = zext i1 %s to i8
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt(i1 %a, ptr %p) {
  %v = load i8, ptr %p
  %b = icmp eq i8 %v, 0
  %x = zext i1 %a to i8
  %y = zext i1 %b to i8
  %r = or i8 %x, %y
  ret i8 %r
}
