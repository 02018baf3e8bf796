; Memory intrinsics.

; EXPECT: correct
define void @src1(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; EXPECT: correct
define void @tgt1(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; EXPECT: correct
define void @src2(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt2a(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; EXPECT: correct
define void @tgt2b(ptr noundef %p, ptr noundef %q) {
  %a = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 2, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt2c(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}

; EXPECT: correct
define void @src3(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}

; EXPECT: correct
define void @tgt3a(ptr noundef %p, ptr noundef %q) {
  store i16 257, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @tgt3b(ptr noundef %p, ptr noundef %q) {
  store i16 1, ptr %p, align 1
  ret void
}

; EXPECT: incorrect ub
define void @tgt3c(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memset.p0.i64(ptr readnone %p, i8 1, i64 2, i1 false)
  ret void
}

; EXPECT: correct
define void @src4(ptr noundef %p, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt4(ptr noundef %p, i64 noundef %n) {
  %m = and i64 %n, 127
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %m, i1 false)
  ret void
}
