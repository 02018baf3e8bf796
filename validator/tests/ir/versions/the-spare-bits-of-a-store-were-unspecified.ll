; The spare bits of a store were unspecified.

define i8 @src1(i1 noundef %b) {
  %a = alloca i8
  store i1 %b, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: incorrect
; EXPECT llvm=23,24: correct
define i8 @tgt1(i1 noundef %b) {
  %r = zext i1 %b to i8
  ret i8 %r
}

define i1 @src2() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = load i1, ptr %a
  ret i1 %r
}

; EXPECT: correct
; EXPECT llvm=23,24: incorrect
define i1 @tgt2() {
  ret i1 false
}

define i1 @src3() {
  %a = alloca i8
  store i8 3, ptr %a
  %r = load i1, ptr %a
  ret i1 %r
}

; EXPECT llvm=22,23,24: correct
define i1 @tgt3() {
  ret i1 false
}
