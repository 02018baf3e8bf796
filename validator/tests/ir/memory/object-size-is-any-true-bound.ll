; Object size is any true bound.

; EXPECT: correct
define i64 @src() {
  %a = alloca [8 x i8]
  %p = getelementptr i8, ptr %a, i64 3
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt1() {
  ret i64 5
}

; EXPECT: correct
define i64 @tgt2() {
  ret i64 -1
}

; EXPECT: incorrect
define i64 @tgt3() {
  ret i64 4
}
