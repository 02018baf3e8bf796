; A flag justifies a fold.

; EXPECT: correct
define i1 @src1(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt1(i8 %x) {
  ret i1 true
}

; EXPECT: correct
define i1 @src2(i8 %x) {
  %a = add nuw i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}

; EXPECT: incorrect value
define i1 @tgt2(i8 %x) {
  ret i1 true
}
