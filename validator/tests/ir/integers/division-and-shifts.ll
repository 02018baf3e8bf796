; Division and shifts.

; EXPECT: correct
define i8 @src1(i8 %x) {
  %r = sdiv exact i8 %x, 4
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(i8 %x) {
  %r = ashr exact i8 %x, 2
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b(i8 %x) {
  %r = lshr i8 %x, 2
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i8 %x) {
  %r = sub i8 0, %x
  ret i8 %r
}

; EXPECT: incorrect ub
define i8 @tgt2(i8 %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}

; EXPECT: correct
define i8 @src3(i8 %x, i8 %y) {
  ret i8 0
}

; EXPECT: incorrect ub
define i8 @tgt3(i8 %x, i8 %y) {
  %r = urem i8 %x, %y
  ret i8 0
}

; EXPECT: correct
define i8 @src4(i8 %x) {
  %r = shl i8 %x, 8
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt4(i8 %x) {
  ret i8 poison
}

; EXPECT: correct
define i8 @src5(i8 %x) {
  %r = shl i8 %x, 7
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt5(i8 %x) {
  ret i8 poison
}

define i8 @src6(i8 %x) {
  %r = udiv i8 %x, 0
  ret i8 %r
}

; EXPECT: always-ub
define i8 @tgt6(i8 %x) {
  ret i8 3
}
