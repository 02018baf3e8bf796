; Aggregates.

; EXPECT: correct
define i8 @src1({i8, [2 x i8], {}} %s, i8 %x) {
  %t = insertvalue {i8, [2 x i8], {}} %s, i8 %x, 1, 1
  %r = extractvalue {i8, [2 x i8], {}} %t, 1, 0
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a({i8, [2 x i8], {}} %s, i8 %x) {
  %r = extractvalue {i8, [2 x i8], {}} %s, 1, 0
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b({i8, [2 x i8], {}} %s, i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define {i8, i32} @src2() {
  %f = freeze {i8, i32} {i8 1, i32 poison}
  ret {i8, i32} %f
}

; EXPECT: correct
define {i8, i32} @tgt2a() {
  ret {i8, i32} {i8 1, i32 7}
}

; EXPECT: incorrect
define {i8, i32} @tgt2b() {
  ret {i8, i32} {i8 2, i32 7}
}
