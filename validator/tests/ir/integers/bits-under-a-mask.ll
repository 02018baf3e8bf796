; `pext`, `pdep` and `clmul`.

define i8 @src1(i8 noundef %x, i8 noundef %m) {
  %e = call i8 @llvm.pext.i8(i8 %x, i8 %m)
  %r = call i8 @llvm.pdep.i8(i8 %e, i8 %m)
  ret i8 %r
}

; EXPECT llvm=23: correct
define i8 @tgt1(i8 noundef %x, i8 noundef %m) {
  %r = and i8 %x, %m
  ret i8 %r
}

define i8 @src2(i8 noundef %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 3)
  ret i8 %r
}

; EXPECT llvm=23: correct
define i8 @tgt2a(i8 noundef %x) {
  %s = shl i8 %x, 1
  %r = xor i8 %s, %x
  ret i8 %r
}

; EXPECT llvm=23: incorrect value
define i8 @tgt2b(i8 noundef %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
