; Folds as passes leave them: beside other folds, and with what follows from them.

; EXPECT: correct
define void @src1(ptr noundef %p, { i32, i8 } noundef %v) {
  store { i32, i8 } %v, ptr %p, align 8
  ret void
}

; The parts keep the alignment of the whole.
; EXPECT: known store-of-undef-deleted
define void @tgt1(ptr noundef %p, { i32, i8 } noundef %v) {
  %a = extractvalue { i32, i8 } %v, 0
  store i32 %a, ptr %p, align 8
  %b = extractvalue { i32, i8 } %v, 1
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i8 %b, ptr %q, align 4
  ret void
}

define void @src2(ptr noundef %p, ptr noundef %q) {
  %v = load { i8, i16 }, ptr %q, align 4
  store { i8, i16 } %v, ptr %p, align 4
  ret void
}

; EXPECT: known copy-as-integer
define void @tgt2(ptr noundef %p, ptr noundef %q) {
  %v = load i32, ptr %q, align 4
  store i32 %v, ptr %p, align 4
  ret void
}

; EXPECT: known store-of-undef-deleted
define void @tgt2b(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define i8 @src3(ptr noundef %p, ptr noundef noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  %r = load i8, ptr %q
  ret i8 %r
}

; EXPECT: known copy-as-integer,partly-poison-integer
define i8 @tgt3(ptr noundef %p, ptr noundef noalias %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %r = trunc i16 %v to i8
  ret i8 %r
}
