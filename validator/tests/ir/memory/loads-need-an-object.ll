; Loads need an object.

; EXPECT: correct
define i8 @src1(ptr %p) {
  ret i8 0
}

; EXPECT: incorrect ub
define i8 @tgt1(ptr %p) {
  %v = load i8, ptr %p
  ret i8 0
}

define i8 @src2() {
  %a = alloca i8
  %v = load i16, ptr %a, align 1
  ret i8 0
}

; EXPECT: always-ub
define i8 @tgt2() {
  ret i8 1
}
