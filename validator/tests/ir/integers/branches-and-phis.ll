; Branches and phis.

; EXPECT: correct
define i8 @src1(i1 %c, i8 %x, i8 %y) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi i8 [%x, %a], [%y, %0]
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %y, i8 %x
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(i1 %c, i8 %x, i8 %y) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi i8 [%x, %a], [%y, %0]
  ret i8 %r
}
