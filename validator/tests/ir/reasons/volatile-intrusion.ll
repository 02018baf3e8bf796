; A volatile store without an object may land in another object.

define i8 @src(ptr noundef %p) {
  %q = getelementptr i8, ptr null, i64 64
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 0, ptr %p
  store volatile i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: unknown volatile-intrusion
define i8 @tgt(ptr noundef %p) {
  %q = getelementptr i8, ptr null, i64 64
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 0, ptr %p
  store volatile i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 1
}
