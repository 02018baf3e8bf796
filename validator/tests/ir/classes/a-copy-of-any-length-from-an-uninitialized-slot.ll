; It is of the class only if nothing was stored there.

define void @src1(ptr %p, i64 %n) {
  %a = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 %n, i1 false)
  ret void
}

; EXPECT: known store-of-undef-deleted
define void @tgt1(ptr %p, i64 %n) {
  ret void
}

define void @src2(ptr %p, i64 %n) {
  %a = alloca i16
  store i8 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 %n, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt2(ptr %p, i64 %n) {
  ret void
}
