; The source returns a number, whatever the slot holds, and the added nuw makes it poison; no load became a value.
define i8 @src() {
  %a = alloca i8
  %v = load i8, ptr %a
  %z = and i8 %v, 0
  %o = or i8 %z, 255
  %r = add i8 %o, 1
  ret i8 %r
}

; EXPECT llvm=19: incorrect
define i8 @tgt() {
  %a = alloca i8
  %v = load i8, ptr %a
  %z = and i8 %v, 0
  %o = or i8 %z, 255
  %r = add nuw i8 %o, 1
  ret i8 %r
}
