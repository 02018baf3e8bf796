; No other thread gets the number where the condition is false.

define i8 @src(i1 %c, i8 %x) {
entry:
  %slot = alloca i8
  br i1 %c, label %take, label %end
take:
  %address = ptrtoint ptr %slot to i8
  br label %end
end:
  %r = phi i8 [ %address, %take ], [ %x, %entry ]
  store i8 %x, ptr %slot
  ret i8 %r
}

; EXPECT: unknown leaked-address
define i8 @tgt(i1 %c, i8 %x) {
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i8
  %r = select i1 %c, i8 %address, i8 %x
  store i8 %x, ptr %slot
  ret i8 %r
}
