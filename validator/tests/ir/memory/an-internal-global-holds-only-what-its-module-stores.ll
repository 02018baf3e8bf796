; An internal global holds only what its module stores.

@g = internal global i8 0

; EXPECT: correct
define i8 @src() {
  %r = load i8, ptr @g
  store i8 1, ptr @g
  %low = and i8 %r, 1
  ret i8 %r
}

; EXPECT: unknown unreachable-value
define i8 @tgt1() {
  %r = load i8, ptr @g
  store i8 1, ptr @g
  %low = and i8 %r, 1
  ret i8 %low
}

; EXPECT: incorrect
define i8 @tgt2() {
  %r = load i8, ptr @g
  store i8 1, ptr @g
  %low = and i8 %r, 1
  ret i8 1
}
