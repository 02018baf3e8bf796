; Pointer comparison.

@a = global i16 0, align 1
@b = global i16 0, align 1

; EXPECT: correct
define i1 @src1() {
  %p = getelementptr i8, ptr @a, i64 1
  %r = icmp eq ptr %p, @b
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt1() {
  ret i1 false
}

; EXPECT: correct
define i1 @src2() {
  %p = getelementptr i8, ptr @a, i64 2
  %r = icmp eq ptr %p, @b
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt2() {
  ret i1 false
}
