; Masked lanes are not accessed.

; EXPECT llvm=19: correct
define <2 x i16> @src1(ptr noundef %p, <2 x i16> %v) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 2, <2 x i1> <i1 false, i1 true>, <2 x i16> %v)
  ret <2 x i16> %r
}

; EXPECT llvm=19: correct
define <2 x i16> @tgt1a(ptr noundef %p, <2 x i16> %v) {
  %q = getelementptr i16, ptr %p, i64 1
  %x = load i16, ptr %q
  %r = insertelement <2 x i16> %v, i16 %x, i32 1
  ret <2 x i16> %r
}

; EXPECT llvm=19: incorrect
define <2 x i16> @tgt1b(ptr noundef %p, <2 x i16> %v) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 2, <2 x i1> <i1 true, i1 true>, <2 x i16> %v)
  ret <2 x i16> %r
}

; EXPECT llvm=19: incorrect
define <2 x i16> @tgt1c(ptr noundef %p, <2 x i16> %v) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 4, <2 x i1> <i1 false, i1 true>, <2 x i16> %v)
  ret <2 x i16> %r
}

; EXPECT: correct
define <2 x i16> @src2(ptr noundef %p, <2 x i16> %v) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 2 %p, <2 x i1> <i1 false, i1 true>, <2 x i16> %v)
  ret <2 x i16> %r
}

; EXPECT: correct
define <2 x i16> @tgt2a(ptr noundef %p, <2 x i16> %v) {
  %q = getelementptr i16, ptr %p, i64 1
  %x = load i16, ptr %q
  %r = insertelement <2 x i16> %v, i16 %x, i32 1
  ret <2 x i16> %r
}

; EXPECT: incorrect
define <2 x i16> @tgt2b(ptr noundef %p, <2 x i16> %v) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 2 %p, <2 x i1> <i1 true, i1 true>, <2 x i16> %v)
  ret <2 x i16> %r
}

; EXPECT: incorrect
define <2 x i16> @tgt2c(ptr noundef %p, <2 x i16> %v) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 4 %p, <2 x i1> <i1 false, i1 true>, <2 x i16> %v)
  ret <2 x i16> %r
}

; EXPECT: correct
define void @src3(ptr noundef %p, <2 x i8> %v, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = extractelement <2 x i8> %v, i32 0
  store i8 %x, ptr %p
  br label %b
b:
  ret void
}

; EXPECT: correct
define void @tgt3a(ptr noundef %p, <2 x i8> %v, i1 noundef %c) {
  %m = insertelement <2 x i1> zeroinitializer, i1 %c, i32 0
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> %m)
  ret void
}

; EXPECT: incorrect
define void @tgt3b(ptr noundef %p, <2 x i8> %v, i1 noundef %c) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 false>)
  ret void
}
