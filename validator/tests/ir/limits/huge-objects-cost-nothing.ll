; Huge objects cost nothing.

; EXPECT: correct
define i8 @src(i32 noundef %i) {
  %a = alloca [1099511627776 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 5, i64 1099511627776, i1 false)
  %p = getelementptr i8, ptr %a, i32 %i
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i32 noundef %i) {
  ret i8 5
}

; EXPECT: incorrect
define i8 @tgt2(i32 noundef %i) {
  ret i8 6
}
