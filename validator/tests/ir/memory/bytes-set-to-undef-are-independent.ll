; Bytes set to undef are independent.

; EXPECT: correct
define i16 @src() {
  %a = alloca i16
  call void @llvm.memset.p0.i64(ptr %a, i8 undef, i64 2, i1 false)
  %r = load i16, ptr %a
  ret i16 %r
}

; EXPECT: correct
define i16 @tgt() {
  ret i16 1
}
