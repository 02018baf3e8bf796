; Punning follows the byte order.

target datalayout = "e"

; EXPECT: correct
define i8 @src() {
  %a = alloca i16
  store i16 258, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  ret i8 2
}

; EXPECT: incorrect
define i8 @tgt2() {
  ret i8 1
}
