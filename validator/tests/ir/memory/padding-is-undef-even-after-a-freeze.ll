; Padding is undef even after a freeze.

; EXPECT: correct
define i8 @src1() {
  %a = alloca {i8, i16}
  store i32 0, ptr %a, align 2
  %f = freeze {i8, i16} poison
  store {i8, i16} %f, ptr %a
  %p = getelementptr i8, ptr %a, i64 1
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  ret i8 undef
}

; EXPECT: correct
define void @src2(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt2(ptr %p) {
  store {i8, i16} zeroinitializer, ptr %p
  ret void
}
