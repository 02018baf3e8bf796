; Metadata of loads may be dropped but not added.

!0 = !{i8 0, i8 9}

; EXPECT: correct
define i8 @src1(ptr noundef %p) {
  %r = load i8, ptr %p, !range !0
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %p) {
  %r = load i8, ptr %p, !range !0
  ret i8 %r
}
