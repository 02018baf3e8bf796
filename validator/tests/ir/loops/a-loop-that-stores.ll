; A loop that stores.

; EXPECT smt-to=900: correct
define void @src(ptr noundef %p) {
  br label %l
l:
  %i = phi i64 [0, %0], [%j, %l]
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 7, ptr %q
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 4
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT smt-to=900: correct
define void @tgt1(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 4, i1 false)
  ret void
}

; EXPECT smt-to=900: incorrect
define void @tgt2(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 3, i1 false)
  ret void
}
