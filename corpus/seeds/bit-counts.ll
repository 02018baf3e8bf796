; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; RUN: opt -passes=aggressive-instcombine -S < %s
; Counting and permuting bits.

define i8 @guarded_1(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %sel = select i1 %cmp, i8 8, i8 %cttz
  ret i8 %sel
}

define i16 @guarded_2(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %ctlz = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  %zext = zext i8 %ctlz to i16
  %sel = select i1 %cmp, i16 %zext, i16 8
  ret i16 %sel
}

define i8 @guarded_3(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %neg = sub i8 0, %x
  %and = and i8 %x, %neg
  %ctlz = call i8 @llvm.ctlz.i8(i8 %and, i1 true)
  %xor = xor i8 %ctlz, 7
  %sel = select i1 %cmp, i8 8, i8 %xor
  ret i8 %sel
}

define i8 @guarded_4(i8 %x) {
  %cmp = icmp ugt i8 %x, 1
  %add = add i8 %x, -1
  %ctlz = call i8 @llvm.ctlz.i8(i8 %add, i1 false)
  %sub = sub i8 8, %ctlz
  %shl = shl i8 1, %sub
  %sel = select i1 %cmp, i8 %shl, i8 1
  ret i8 %sel
}

define i8 @guarded_5(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %sel = select i1 %cmp, i8 0, i8 %ctpop
  ret i8 %sel
}

define i8 @guarded_6(i8 %x) {
  %cmp = icmp eq i8 %x, -1
  %not = xor i8 %x, -1
  %cttz = call i8 @llvm.cttz.i8(i8 %not, i1 true)
  %sel = select i1 %cmp, i8 8, i8 %cttz
  ret i8 %sel
}

define i8 @guarded_7(i8 %x) {
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %umin = call i8 @llvm.umin.i8(i8 %cttz, i8 5)
  ret i8 %umin
}

define i8 @leading_trailing_1(i8 %x) {
  %neg = sub i8 0, %x
  %cttz = call i8 @llvm.cttz.i8(i8 %neg, i1 false)
  ret i8 %cttz
}

define i8 @leading_trailing_2(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %cttz = call i8 @llvm.cttz.i8(i8 %abs, i1 true)
  ret i8 %cttz
}

define i8 @leading_trailing_3(i8 %x) {
  %bitreverse = call i8 @llvm.bitreverse.i8(i8 %x)
  %ctlz = call i8 @llvm.ctlz.i8(i8 %bitreverse, i1 false)
  ret i8 %ctlz
}

define i16 @leading_trailing_4(i8 %x) {
  %zext = zext i8 %x to i16
  %cttz = call i16 @llvm.cttz.i16(i16 %zext, i1 true)
  ret i16 %cttz
}

define i16 @leading_trailing_5(i8 %x) {
  %sext = sext i8 %x to i16
  %cttz = call i16 @llvm.cttz.i16(i16 %sext, i1 false)
  ret i16 %cttz
}

define i8 @leading_trailing_6(i8 %x) {
  %shl = shl i8 4, %x
  %cttz = call i8 @llvm.cttz.i8(i8 %shl, i1 true)
  ret i8 %cttz
}

define i8 @leading_trailing_7(i8 %x) {
  %lshr = lshr i8 64, %x
  %ctlz = call i8 @llvm.ctlz.i8(i8 %lshr, i1 true)
  ret i8 %ctlz
}

define i8 @leading_trailing_8(i8 %x) {
  %lshr = lshr exact i8 48, %x
  %cttz = call i8 @llvm.cttz.i8(i8 %lshr, i1 true)
  ret i8 %cttz
}

define i8 @leading_trailing_9(i8 %x) {
  %or = or i8 %x, 16
  %ctlz = call i8 @llvm.ctlz.i8(i8 %or, i1 false)
  ret i8 %ctlz
}

define i8 @leading_trailing_10(i8 %x) {
  %add = add i8 %x, -1
  %not = xor i8 %x, -1
  %and = and i8 %add, %not
  %ctlz = call i8 @llvm.ctlz.i8(i8 %and, i1 false)
  ret i8 %ctlz
}

define i8 @leading_trailing_11(i8 %x) {
  %lshr = lshr i8 -1, %x
  %add = add i8 %lshr, 1
  %cttz = call i8 @llvm.cttz.i8(i8 %add, i1 false)
  ret i8 %cttz
}

define i8 @leading_trailing_12(i8 %x) {
  %zext = zext i8 %x to i16
  %ctlz = call i16 @llvm.ctlz.i16(i16 %zext, i1 false)
  %trunc = trunc i16 %ctlz to i8
  ret i8 %trunc
}

define i8 @leading_trailing_13(i8 %x) {
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  %lshr = lshr i8 %x, %cttz
  ret i8 %lshr
}

define i8 @leading_trailing_14(i8 %x) {
  %neg = sub i8 0, %x
  %and = and i8 %x, %neg
  %ctlz = call i8 @llvm.ctlz.i8(i8 %and, i1 true)
  %sub = sub i8 7, %ctlz
  ret i8 %sub
}

define i8 @population_1(i8 %x) {
  %not = xor i8 %x, -1
  %ctpop = call i8 @llvm.ctpop.i8(i8 %not)
  ret i8 %ctpop
}

define i8 @population_2(i8 %x) {
  %neg = sub i8 0, %x
  %or = or i8 %x, %neg
  %ctpop = call i8 @llvm.ctpop.i8(i8 %or)
  ret i8 %ctpop
}

define i8 @population_3(i8 %x) {
  %not = xor i8 %x, -1
  %add = add i8 %x, -1
  %and = and i8 %not, %add
  %ctpop = call i8 @llvm.ctpop.i8(i8 %and)
  ret i8 %ctpop
}

define i16 @population_4(i8 %x) {
  %zext = zext i8 %x to i16
  %ctpop = call i16 @llvm.ctpop.i16(i16 %zext)
  ret i16 %ctpop
}

define i8 @population_5(i8 %x) {
  %and = and i8 %x, 8
  %ctpop = call i8 @llvm.ctpop.i8(i8 %and)
  ret i8 %ctpop
}

define i8 @population_6(i8 %x, i8 %y) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 %y)
  %ctpop = call i8 @llvm.ctpop.i8(i8 %fshl)
  ret i8 %ctpop
}

define i8 @population_7(i8 %x) {
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %sub = sub i8 8, %ctpop
  ret i8 %sub
}

define i8 @population_8(i8 %x, i8 %y) {
  %and = and i8 %x, 15
  %ctpop = call i8 @llvm.ctpop.i8(i8 %and)
  %and2 = and i8 %y, -16
  %ctpop2 = call i8 @llvm.ctpop.i8(i8 %and2)
  %add = add i8 %ctpop, %ctpop2
  ret i8 %add
}

define i8 @population_9(i8 %x) {
  %not = xor i8 %x, -1
  %ctpop = call i8 @llvm.ctpop.i8(i8 %not)
  %and = and i8 %ctpop, 1
  ret i8 %and
}

define i8 @population_10(i8 %x, i8 %y) {
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %ctpop2 = call i8 @llvm.ctpop.i8(i8 %y)
  %xor = xor i8 %ctpop, %ctpop2
  %and = and i8 %xor, 1
  ret i8 %and
}

define i1 @compared_1(i8 %x) {
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %cmp = icmp eq i8 %ctpop, 8
  ret i1 %cmp
}

define i1 @compared_2(i8 %x) {
  %ctlz = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %cmp = icmp ugt i8 %ctlz, 3
  ret i1 %cmp
}

define i1 @compared_3(i8 %x) {
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %cmp = icmp ult i8 %cttz, 2
  ret i1 %cmp
}

define i1 @compared_4(i8 %x) {
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  %cmp = icmp eq i8 %cttz, 3
  ret i1 %cmp
}

define i1 @compared_5(i16 %h) {
  %bswap = call i16 @llvm.bswap.i16(i16 %h)
  %cmp = icmp eq i16 %bswap, 258
  ret i1 %cmp
}

define i1 @compared_6(i8 %x, i8 %y) {
  %bitreverse = call i8 @llvm.bitreverse.i8(i8 %x)
  %bitreverse2 = call i8 @llvm.bitreverse.i8(i8 %y)
  %cmp = icmp eq i8 %bitreverse, %bitreverse2
  ret i1 %cmp
}

define i1 @compared_7(i8 %x) {
  %or = or i8 %x, 1
  %ctpop = call i8 @llvm.ctpop.i8(i8 %or)
  %cmp = icmp eq i8 %ctpop, 1
  ret i1 %cmp
}

define i16 @swaps_1(i16 %h, i16 %k) {
  %bswap = call i16 @llvm.bswap.i16(i16 %h)
  %xor = xor i16 %bswap, %k
  %bswap2 = call i16 @llvm.bswap.i16(i16 %xor)
  ret i16 %bswap2
}

define i16 @swaps_2(i16 %h) {
  %shl = shl i16 %h, 8
  %bswap = call i16 @llvm.bswap.i16(i16 %shl)
  ret i16 %bswap
}

define i16 @swaps_3(i16 %h) {
  %lshr = lshr exact i16 %h, 8
  %bswap = call i16 @llvm.bswap.i16(i16 %lshr)
  ret i16 %bswap
}

define i16 @swaps_4(i16 %h) {
  %shl = shl i16 %h, 8
  %lshr = lshr i16 %h, 8
  %or = or i16 %shl, %lshr
  ret i16 %or
}

define i8 @swaps_5(i16 %h) {
  %bswap = call i16 @llvm.bswap.i16(i16 %h)
  %lshr = lshr i16 %bswap, 8
  %trunc = trunc i16 %lshr to i8
  ret i8 %trunc
}

define i16 @swaps_6(i16 %h) {
  %bswap = call i16 @llvm.bswap.i16(i16 %h)
  %and = and i16 %bswap, 255
  ret i16 %and
}

define i8 @swaps_7(i8 %x, i8 %y) {
  %bitreverse = call i8 @llvm.bitreverse.i8(i8 %x)
  %shl = shl nuw i8 %bitreverse, %y
  %bitreverse2 = call i8 @llvm.bitreverse.i8(i8 %shl)
  ret i8 %bitreverse2
}

define i8 @swaps_8(i1 %c) {
  %zext = zext i1 %c to i8
  %bitreverse = call i8 @llvm.bitreverse.i8(i8 %zext)
  ret i8 %bitreverse
}

define i16 @swaps_9(i16 %h, i16 %k) {
  %bswap = call i16 @llvm.bswap.i16(i16 %h)
  %bswap2 = call i16 @llvm.bswap.i16(i16 %k)
  %and = and i16 %bswap, %bswap2
  ret i16 %and
}

define i32 @swaps_10(i16 %h) {
  %zext = zext i16 %h to i32
  %bswap = call i32 @llvm.bswap.i32(i32 %zext)
  %lshr = lshr i32 %bswap, 16
  ret i32 %lshr
}

define i8 @any_bit_1(i8 %x) {
  %lshr = lshr i8 %x, 1
  %lshr2 = lshr i8 %x, 3
  %or = or i8 %lshr, %lshr2
  %or2 = or i8 %or, %x
  %and = and i8 %or2, 1
  ret i8 %and
}

define i8 @any_bit_2(i8 %x) {
  %lshr = lshr i8 %x, 2
  %lshr2 = lshr i8 %x, 5
  %and = and i8 %lshr, %lshr2
  %and2 = and i8 %and, 1
  ret i8 %and2
}

define i8 @narrowed_1(i8 %x, i8 %y) {
  %zext = zext i8 %x to i32
  %zext2 = zext i8 %y to i32
  %mul = mul i32 %zext, %zext2
  %add = add nsw i32 %mul, 7
  %trunc = trunc i32 %add to i8
  ret i8 %trunc
}

define i16 @narrowed_2(i8 %x, i8 %y) {
  %zext = zext i8 %x to i32
  %zext2 = zext i8 %y to i32
  %add = add i32 %zext, %zext2
  %lshr = lshr i32 %add, 1
  %trunc = trunc i32 %lshr to i16
  ret i16 %trunc
}

define i16 @narrowed_3(i1 %c, i8 %x, i8 %y) {
  %sext = sext i8 %x to i32
  %sext2 = sext i8 %y to i32
  %ashr = ashr exact i32 %sext2, 2
  %sel = select i1 %c, i32 %sext, i32 %ashr
  %trunc = trunc i32 %sel to i16
  ret i16 %trunc
}

define i16 @narrowed_4(i8 %x, i8 %y) {
  %zext = zext i8 %x to i32
  %zext2 = zext i8 %y to i32
  %or = or i32 %zext2, 1
  %udiv = udiv i32 %zext, %or
  %trunc = trunc i32 %udiv to i16
  ret i16 %trunc
}

define i16 @narrowed_5(i8 %x, i8 %y) {
  %zext = zext i8 %x to i32
  %zext2 = zext i8 %y to i32
  %and = and i32 %zext2, 7
  %shl = shl nuw i32 %zext, %and
  %trunc = trunc i32 %shl to i16
  ret i16 %trunc
}

declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.bitreverse.i8(i8)
declare i16 @llvm.bswap.i16(i16)
declare i32 @llvm.bswap.i32(i32)
declare i16 @llvm.ctlz.i16(i16, i1)
declare i8 @llvm.ctlz.i8(i8, i1)
declare i16 @llvm.ctpop.i16(i16)
declare i8 @llvm.ctpop.i8(i8)
declare i16 @llvm.cttz.i16(i16, i1)
declare i8 @llvm.cttz.i8(i8, i1)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
