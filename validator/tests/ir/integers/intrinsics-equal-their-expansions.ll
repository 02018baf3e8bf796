; Intrinsics equal their expansions.

; EXPECT: correct
define i8 @src1(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(i8 noundef %x, i8 noundef %y) {
  %c = icmp ult i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b(i8 noundef %x, i8 noundef %y) {
  %c = icmp slt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2a(i8 noundef %x, i8 noundef %y) {
  %c = icmp sgt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2b(i8 noundef %x, i8 noundef %y) {
  %c = icmp ugt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: correct
define i8 @src3(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt3a(i8 noundef %x, i8 noundef %y) {
  %n = sub i8 0, %x
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %n)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt3b(i8 noundef %x, i8 noundef %y) {
  %n = sub nsw i8 0, %x
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %n)
  ret i8 %r
}

; EXPECT: correct
define i8 @src4(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt4a(i8 noundef %x, i8 noundef %y) {
  %m = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %r = sub i8 %m, %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt4b(i8 noundef %x, i8 noundef %y) {
  %m = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %r = sub i8 %m, %y
  ret i8 %r
}

; EXPECT: correct
define i8 @src5(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt5a(i8 noundef %x, i8 noundef %y) {
  %m = call i8 @llvm.smin.i8(i8 %x, i8 126)
  %r = add i8 %m, 1
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt5b(i8 noundef %x, i8 noundef %y) {
  %m = call i8 @llvm.smin.i8(i8 %x, i8 125)
  %r = add i8 %m, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src6(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 11)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt6a(i8 noundef %x, i8 noundef %y) {
  %h = shl i8 %x, 3
  %l = lshr i8 %y, 5
  %r = or i8 %h, %l
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt6b(i8 noundef %x, i8 noundef %y) {
  %h = shl i8 %x, 3
  %l = ashr i8 %y, 5
  %r = or i8 %h, %l
  ret i8 %r
}

; EXPECT: correct
define i8 @src7(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt7a(i8 noundef %x, i8 noundef %y) {
  %v = call i8 @llvm.bitreverse.i8(i8 %x)
  %r = call i8 @llvm.ctlz.i8(i8 %v, i1 false)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt7b(i8 noundef %x, i8 noundef %y) {
  %v = call i8 @llvm.bitreverse.i8(i8 %x)
  %r = call i8 @llvm.ctlz.i8(i8 %v, i1 true)
  ret i8 %r
}

; EXPECT: correct
define i8 @src8(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt8a(i8 noundef %x, i8 noundef %y) {
  %n = xor i8 %x, -1
  %p = call i8 @llvm.ctpop.i8(i8 %n)
  %r = sub i8 8, %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt8b(i8 noundef %x, i8 noundef %y) {
  %n = xor i8 %x, -1
  %p = call i8 @llvm.ctpop.i8(i8 %n)
  %r = sub i8 7, %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src9(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt9a(i8 noundef %x, i8 noundef %y) {
  %c = call i8 @llvm.ucmp.i8.i8(i8 %y, i8 %x)
  %r = sub i8 0, %c
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt9b(i8 noundef %x, i8 noundef %y) {
  %c = call i8 @llvm.scmp.i8.i8(i8 %y, i8 %x)
  %r = sub i8 0, %c
  ret i8 %r
}

; EXPECT: correct
define i16 @src10(i16 noundef %x) {
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}

; EXPECT: correct
define i16 @tgt10a(i16 noundef %x) {
  %r = call i16 @llvm.fshr.i16(i16 %x, i16 %x, i16 8)
  ret i16 %r
}

; EXPECT: incorrect
define i16 @tgt10b(i16 noundef %x) {
  %r = call i16 @llvm.bitreverse.i16(i16 %x)
  ret i16 %r
}

; EXPECT: correct
define i1 @src11(i8 %x) {
  %s = call {i8, i1} @llvm.umul.with.overflow.i8(i8 %x, i8 3)
  %r = extractvalue {i8, i1} %s, 1
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt11a(i8 %x) {
  %r = icmp ugt i8 %x, 85
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt11b(i8 %x) {
  %r = icmp ugt i8 %x, 86
  ret i1 %r
}
