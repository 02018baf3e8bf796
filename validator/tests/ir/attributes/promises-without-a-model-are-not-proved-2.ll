; Promises without a model are not proved.

; EXPECT: correct
define i8 @src(i8 %x) {
  %r = udiv i8 1, %x
  ret i8 %r
}

; EXPECT: unknown new-guarantee
define i8 @tgt1(i8 %x) speculatable {
  %r = udiv i8 1, %x
  ret i8 %r
}
