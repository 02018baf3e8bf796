; Each byte may see another value.

define i16 @src(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i8(ptr %p, i8 %x, i8 8, i1 false)
  %r = load i16, ptr %p, align 1
  ret i16 %r
}

; EXPECT: unknown undef-inputs repeated-undef-lane
define i16 @tgt(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i8(ptr %p, i8 %x, i8 8, i1 false)
  %low = zext i8 %x to i16
  %high = shl i16 %low, 8
  %r = or i16 %low, %high
  ret i16 %r
}
