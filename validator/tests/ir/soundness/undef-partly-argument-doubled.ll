; With only the low bit of %v undef the assumption holds; the source returns 0 or 2 and the target may return 1.

declare void @llvm.assume(i1)

define i8 @src(i8 %v) {
  %c = icmp ult i8 %v, 2
  call void @llvm.assume(i1 %c)
  %r = mul i8 %v, 2
  ret i8 %r
}

; EXPECT: undef-only value
define i8 @tgt(i8 %v) {
  %c = icmp ult i8 %v, 2
  call void @llvm.assume(i1 %c)
  %r = add i8 %v, %v
  ret i8 %r
}
