; That holds however the null is computed.

declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)

define i64 @src(i1 noundef %c) null_pointer_is_valid {
  %a = alloca [8 x i8]
  %p = select i1 %c, ptr null, ptr %a
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt(i1 noundef %c) null_pointer_is_valid {
  ret i64 8
}
