; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Integer comparisons of arithmetic, which depend on wrap flags and on the ends of the range.

define i1 @sum_1(i8 %x) {
  %add = add nsw i8 %x, 5
  %cmp = icmp slt i8 %add, 20
  ret i1 %cmp
}

define i1 @sum_2(i8 %x) {
  %add = add nuw i8 %x, 5
  %cmp = icmp ult i8 %add, 20
  ret i1 %cmp
}

define i1 @sum_3(i8 %x) {
  %add = add i8 %x, 8
  %cmp = icmp ult i8 %add, 16
  ret i1 %cmp
}

define i1 @sum_4(i8 %x) {
  %add = add i8 %x, 3
  %cmp = icmp ugt i8 %add, %x
  ret i1 %cmp
}

define i1 @sum_5(i8 %x, i8 %y, i8 %z) {
  %add = add nsw i8 %x, %y
  %add2 = add nsw i8 %x, %z
  %cmp = icmp sgt i8 %add, %add2
  ret i1 %cmp
}

define i1 @sum_6(i8 %x, i8 %y) {
  %add = add i8 %x, %y
  %cmp = icmp ult i8 %add, %x
  ret i1 %cmp
}

define i1 @sum_7(i8 %x, i8 %y) {
  %add = add nsw i8 %x, 1
  %cmp = icmp sle i8 %add, %y
  ret i1 %cmp
}

define i1 @sum_8(i8 %x, i8 %y) {
  %add = add nsw i8 %x, 7
  %add2 = add nsw i8 %y, 3
  %cmp = icmp slt i8 %add, %add2
  ret i1 %cmp
}

define i1 @sum_9(i8 %x) {
  %sext = sext i8 %x to i16
  %add = add i16 %sext, 128
  %cmp = icmp ult i16 %add, 256
  ret i1 %cmp
}

define i1 @sum_10(i8 %x, i8 %y) {
  %sext = sext i8 %x to i16
  %sext2 = sext i8 %y to i16
  %add = add i16 %sext, %sext2
  %add2 = add i16 %add, 128
  %cmp = icmp ugt i16 %add2, 255
  ret i1 %cmp
}

define i1 @sum_11(i1 %c, i1 %d) {
  %zext = zext i1 %c to i8
  %sext = sext i1 %d to i8
  %add = add i8 %zext, %sext
  %cmp = icmp eq i8 %add, 0
  ret i1 %cmp
}

define i1 @sum_12(i8 %x) {
  %add = add nsw i8 %x, 2
  %cmp = icmp samesign ult i8 %add, 9
  ret i1 %cmp
}

define i1 @difference_1(i8 %x, i8 %y) {
  %sub = sub nsw i8 %x, %y
  %cmp = icmp sgt i8 %sub, -1
  ret i1 %cmp
}

define i1 @difference_2(i8 %x, i8 %y) {
  %sub = sub i8 %x, %y
  %cmp = icmp ugt i8 %sub, %x
  ret i1 %cmp
}

define i1 @difference_3(i8 %x) {
  %sub = sub i8 15, %x
  %cmp = icmp ult i8 %sub, 4
  ret i1 %cmp
}

define i1 @difference_4(i8 %x) {
  %neg = sub nsw i8 0, %x
  %cmp = icmp slt i8 %neg, 5
  ret i1 %cmp
}

define i1 @difference_5(i8 %x, i8 %y, i8 %z) {
  %sub = sub i8 %x, %y
  %sub2 = sub i8 %x, %z
  %cmp = icmp eq i8 %sub, %sub2
  ret i1 %cmp
}

define i1 @difference_6(i8 %x, i8 %y, i8 %z) {
  %sub = sub nuw i8 %x, %y
  %sub2 = sub nuw i8 %z, %y
  %cmp = icmp ule i8 %sub, %sub2
  ret i1 %cmp
}

define i1 @difference_7(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %cmp = icmp slt i8 %not, %not2
  ret i1 %cmp
}

define i1 @difference_8(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %cmp = icmp ult i8 %not, %y
  ret i1 %cmp
}

define i1 @product_1(i8 %x) {
  %mul = mul nsw i8 %x, 6
  %cmp = icmp slt i8 %mul, 20
  ret i1 %cmp
}

define i1 @product_2(i8 %x) {
  %mul = mul i8 %x, 5
  %cmp = icmp eq i8 %mul, 15
  ret i1 %cmp
}

define i1 @product_3(i8 %x) {
  %mul = mul nuw i8 %x, 3
  %cmp = icmp ugt i8 %mul, 100
  ret i1 %cmp
}

define i1 @product_4(i8 %x, i8 %y, i8 %z) {
  %mul = mul nsw i8 %x, %z
  %mul2 = mul nsw i8 %y, %z
  %cmp = icmp eq i8 %mul, %mul2
  ret i1 %cmp
}

define i1 @product_5(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, -3
  %mul2 = mul nsw i8 %y, -3
  %cmp = icmp slt i8 %mul, %mul2
  ret i1 %cmp
}

define i1 @product_6(i8 %x) {
  %mul = mul nuw i8 %x, %x
  %cmp = icmp eq i8 %mul, 0
  ret i1 %cmp
}

define i1 @product_7(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %mul = mul i16 %zext, %zext2
  %cmp = icmp ugt i16 %mul, 255
  ret i1 %cmp
}

define i1 @product_8(i8 %x, i8 %y) {
  %mul = mul i8 %x, %y
  %udiv = udiv i8 %mul, %x
  %cmp = icmp ne i8 %udiv, %y
  ret i1 %cmp
}

define i1 @product_9(i8 %x, i8 %y) {
  %udiv = udiv i8 -1, %x
  %cmp = icmp ult i8 %udiv, %y
  ret i1 %cmp
}

define i1 @quotient_1(i8 %x) {
  %udiv = udiv i8 %x, 5
  %cmp = icmp eq i8 %udiv, 3
  ret i1 %cmp
}

define i1 @quotient_2(i8 %x) {
  %sdiv = sdiv i8 %x, -3
  %cmp = icmp slt i8 %sdiv, 7
  ret i1 %cmp
}

define i1 @quotient_3(i8 %x) {
  %sdiv = sdiv exact i8 %x, 4
  %cmp = icmp sgt i8 %sdiv, -2
  ret i1 %cmp
}

define i1 @quotient_4(i8 %x) {
  %udiv = udiv i8 100, %x
  %cmp = icmp ugt i8 %udiv, 9
  ret i1 %cmp
}

define i1 @quotient_5(i8 %x) {
  %srem = srem i8 %x, 4
  %cmp = icmp eq i8 %srem, 0
  ret i1 %cmp
}

define i1 @quotient_6(i8 %x) {
  %srem = srem i8 %x, 8
  %cmp = icmp sgt i8 %srem, 0
  ret i1 %cmp
}

define i1 @quotient_7(i8 %x, i8 %y) {
  %urem = urem i8 %x, %y
  %cmp = icmp ult i8 %urem, %y
  ret i1 %cmp
}

define i1 @quotient_8(i8 %x) {
  %udiv = udiv i8 %x, 3
  %cmp = icmp ugt i8 %udiv, %x
  ret i1 %cmp
}

define i1 @shifted_1(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %cmp = icmp slt i8 %shl, 13
  ret i1 %cmp
}

define i1 @shifted_2(i8 %x) {
  %shl = shl nuw i8 %x, 2
  %cmp = icmp ult i8 %shl, 13
  ret i1 %cmp
}

define i1 @shifted_3(i8 %x) {
  %shl = shl i8 %x, 3
  %cmp = icmp eq i8 %shl, 24
  ret i1 %cmp
}

define i1 @shifted_4(i8 %x) {
  %shl = shl i8 1, %x
  %cmp = icmp ult i8 %shl, 20
  ret i1 %cmp
}

define i1 @shifted_5(i8 %x) {
  %shl = shl i8 6, %x
  %cmp = icmp eq i8 %shl, 48
  ret i1 %cmp
}

define i1 @shifted_6(i8 %x) {
  %ashr = ashr i8 %x, 2
  %cmp = icmp sgt i8 %ashr, 5
  ret i1 %cmp
}

define i1 @shifted_7(i8 %x) {
  %lshr = lshr exact i8 %x, 2
  %cmp = icmp ult i8 %lshr, 5
  ret i1 %cmp
}

define i1 @shifted_8(i8 %x) {
  %ashr = ashr i8 %x, 3
  %cmp = icmp ugt i8 %ashr, 100
  ret i1 %cmp
}

define i1 @shifted_9(i8 %x) {
  %lshr = lshr i8 -64, %x
  %cmp = icmp eq i8 %lshr, 3
  ret i1 %cmp
}

define i1 @shifted_10(i8 %x) {
  %shl = shl i8 %x, 4
  %cmp = icmp slt i8 %shl, 0
  ret i1 %cmp
}

define i1 @shifted_11(i8 %x, i8 %y, i8 %z) {
  %shl = shl nuw nsw i8 %x, %z
  %shl2 = shl nuw nsw i8 %y, %z
  %cmp = icmp ult i8 %shl, %shl2
  ret i1 %cmp
}

define i1 @shifted_12(i8 %x, i8 %y, i8 %z) {
  %ashr = ashr exact i8 %x, %z
  %ashr2 = ashr exact i8 %y, %z
  %cmp = icmp eq i8 %ashr, %ashr2
  ret i1 %cmp
}

define i1 @shifted_13(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, %y
  %cmp = icmp ult i8 %lshr, %x
  ret i1 %cmp
}

define i1 @shifted_14(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, %y
  %cmp = icmp eq i8 %lshr, 0
  ret i1 %cmp
}

define i1 @masked_1(i8 %x) {
  %and = and i8 %x, -8
  %cmp = icmp eq i8 %and, 16
  ret i1 %cmp
}

define i1 @masked_2(i8 %x) {
  %and = and i8 %x, 4
  %cmp = icmp ne i8 %and, 4
  ret i1 %cmp
}

define i1 @masked_3(i8 %x) {
  %and = and i8 %x, 12
  %cmp = icmp ugt i8 %and, 3
  ret i1 %cmp
}

define i1 @masked_4(i8 %x) {
  %lshr = lshr i8 %x, 2
  %and = and i8 %lshr, 3
  %cmp = icmp eq i8 %and, 1
  ret i1 %cmp
}

define i1 @masked_5(i8 %x, i8 %y) {
  %lshr = lshr i8 -1, %y
  %and = and i8 %x, %lshr
  %cmp = icmp eq i8 %and, %x
  ret i1 %cmp
}

define i1 @masked_6(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %cmp = icmp ult i8 %and, %x
  ret i1 %cmp
}

define i1 @masked_7(i8 %x) {
  %and = and i8 %x, 15
  %cmp = icmp sgt i8 %and, %x
  ret i1 %cmp
}

define i1 @masked_8(i8 %w, i8 %x, i8 %y, i8 %z) {
  %shl = shl i8 %x, %y
  %lshr = lshr i8 %z, %w
  %and = and i8 %shl, %lshr
  %cmp = icmp eq i8 %and, 0
  ret i1 %cmp
}

define i1 @masked_9(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %and = and i8 %shl, %x
  %cmp = icmp eq i8 %and, 0
  ret i1 %cmp
}

define i1 @masked_10(i8 %x) {
  %add = add i8 %x, -1
  %and = and i8 %x, %add
  %cmp = icmp eq i8 %and, 0
  ret i1 %cmp
}

define i1 @masked_11(i8 %x) {
  %neg = sub i8 0, %x
  %and = and i8 %x, %neg
  %cmp = icmp eq i8 %and, %x
  ret i1 %cmp
}

define i1 @masked_12(i8 %x, i8 %y) {
  %and = and i8 %x, 12
  %and2 = and i8 %y, 12
  %cmp = icmp eq i8 %and, %and2
  ret i1 %cmp
}

define i1 @masked_13(i8 %x) {
  %add = add i8 %x, -1
  %not = xor i8 %x, -1
  %and = and i8 %add, %not
  %cmp = icmp slt i8 %and, 0
  ret i1 %cmp
}

define i1 @masked_14(i8 %x) {
  %add = add i8 %x, 4
  %and = and i8 %add, 12
  %cmp = icmp eq i8 %and, 8
  ret i1 %cmp
}

define i1 @or_xor_1(i8 %x) {
  %or = or i8 %x, 3
  %cmp = icmp eq i8 %or, 7
  ret i1 %cmp
}

define i1 @or_xor_2(i8 %x) {
  %add = add i8 %x, -1
  %or = or i8 %x, %add
  %cmp = icmp slt i8 %or, 0
  ret i1 %cmp
}

define i1 @or_xor_3(i8 %x, i8 %y) {
  %or = or i8 %x, %y
  %cmp = icmp ule i8 %or, %x
  ret i1 %cmp
}

define i1 @or_xor_4(i8 %w, i8 %x, i8 %y, i8 %z) {
  %xor = xor i8 %x, %y
  %xor2 = xor i8 %z, %w
  %or = or i8 %xor, %xor2
  %cmp = icmp eq i8 %or, 0
  ret i1 %cmp
}

define i1 @or_xor_5(i8 %x) {
  %xor = xor i8 %x, -128
  %cmp = icmp ult i8 %xor, 20
  ret i1 %cmp
}

define i1 @or_xor_6(i8 %x, i8 %y) {
  %xor = xor i8 %x, 127
  %xor2 = xor i8 %y, 127
  %cmp = icmp sgt i8 %xor, %xor2
  ret i1 %cmp
}

define i1 @or_xor_7(i8 %x) {
  %xor = xor i8 %x, 7
  %cmp = icmp ugt i8 %xor, 7
  ret i1 %cmp
}

define i1 @or_xor_8(i8 %x) {
  %ashr = ashr i8 %x, 7
  %xor = xor i8 %x, %ashr
  %cmp = icmp ult i8 %xor, 16
  ret i1 %cmp
}

define i1 @or_xor_9(i8 %x, i8 %y) {
  %or = or i8 %y, 1
  %xor = xor i8 %x, %or
  %cmp = icmp ugt i8 %xor, %x
  ret i1 %cmp
}

define i1 @or_xor_10(i8 %x) {
  %or = or disjoint i8 %x, 4
  %cmp = icmp eq i8 %or, 13
  ret i1 %cmp
}

define i1 @or_xor_11(i8 %x) {
  %add = add i8 %x, -1
  %xor = xor i8 %x, %add
  %cmp = icmp uge i8 %xor, %x
  ret i1 %cmp
}

define i1 @casts_1(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %cmp = icmp slt i16 %zext, %zext2
  ret i1 %cmp
}

define i1 @casts_2(i8 %x) {
  %sext = sext i8 %x to i16
  %cmp = icmp ult i16 %sext, 200
  ret i1 %cmp
}

define i1 @casts_3(i8 %x, i8 %y) {
  %zext = zext nneg i8 %x to i16
  %sext = sext i8 %y to i16
  %cmp = icmp eq i16 %zext, %sext
  ret i1 %cmp
}

define i1 @casts_4(i16 %h) {
  %trunc = trunc i16 %h to i8
  %cmp = icmp eq i8 %trunc, 5
  ret i1 %cmp
}

define i1 @casts_5(i16 %h, i16 %k) {
  %trunc = trunc nsw i16 %h to i8
  %trunc2 = trunc nsw i16 %k to i8
  %cmp = icmp slt i8 %trunc, %trunc2
  ret i1 %cmp
}

define i1 @casts_6(i16 %h, i8 %x) {
  %trunc = trunc nuw i16 %h to i8
  %cmp = icmp ult i8 %trunc, %x
  ret i1 %cmp
}

define i1 @casts_7(i16 %h) {
  %lshr = lshr i16 %h, 8
  %trunc = trunc i16 %lshr to i8
  %cmp = icmp slt i8 %trunc, 0
  ret i1 %cmp
}

define i1 @casts_8(i16 %h) {
  %trunc = trunc i16 %h to i8
  %sext = sext i8 %trunc to i16
  %cmp = icmp eq i16 %sext, %h
  ret i1 %cmp
}

define i1 @casts_9(i1 %c, i8 %x) {
  %zext = zext i1 %c to i8
  %cmp = icmp ugt i8 %zext, %x
  ret i1 %cmp
}

define i1 @casts_10(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %sext = sext i1 %cmp to i8
  %cmp2 = icmp eq i8 %sext, %x
  ret i1 %cmp2
}

define i1 @casts_11(i1 %c, i1 %d) {
  %cmp = icmp ult i1 %c, %d
  ret i1 %cmp
}

define i1 @of_select_1(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 3, i8 %x
  %cmp = icmp eq i8 %sel, 3
  ret i1 %cmp
}

define i1 @of_select_2(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %sel = select i1 %cmp, i8 %x, i8 %y
  %cmp2 = icmp slt i8 %sel, %x
  ret i1 %cmp2
}

define i1 @of_select_3(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  %cmp2 = icmp slt i8 %x, %y
  %sel = select i1 %cmp2, i8 -1, i8 1
  %sel2 = select i1 %cmp, i8 0, i8 %sel
  %cmp3 = icmp sgt i8 %sel2, 0
  ret i1 %cmp3
}

define i1 @of_select_4(i1 %c, i8 %x, i8 %y, i8 %z) {
  %sel = select i1 %c, i8 %x, i8 %y
  %sel2 = select i1 %c, i8 %x, i8 %z
  %cmp = icmp eq i8 %sel, %sel2
  ret i1 %cmp
}

define i1 @of_select_5(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 4, i8 9
  %cmp = icmp ult i8 %sel, %x
  ret i1 %cmp
}

define i1 @of_select_6(i8 %x, i8 %y) {
  %scmp = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  %cmp = icmp slt i8 %scmp, 1
  ret i1 %cmp
}

define i1 @of_select_7(i8 %x, i8 %y) {
  %ucmp = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 %y)
  %cmp = icmp eq i8 %ucmp, -1
  ret i1 %cmp
}

define i1 @assumed_1(i8 %x) {
  %cmp = icmp ult i8 %x, 10
  call void @llvm.assume(i1 %cmp)
  %cmp2 = icmp slt i8 %x, 20
  ret i1 %cmp2
}

define i8 @assumed_2(i8 %x) {
  %and = and i8 %x, 3
  %cmp = icmp eq i8 %and, 1
  call void @llvm.assume(i1 %cmp)
  %and2 = and i8 %x, 1
  ret i8 %and2
}

define i8 @assumed_3(i8 %x, i8 %y) {
  %cmp = icmp sgt i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %sub = sub i8 %x, %smax
  ret i8 %sub
}

define i8 @assumed_4(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret i8 %cttz
}

define i8 @assumed_5(i8 %x, i8 %y) {
  %ctpop = call i8 @llvm.ctpop.i8(i8 %y)
  %cmp = icmp eq i8 %ctpop, 1
  call void @llvm.assume(i1 %cmp)
  %urem = urem i8 %x, %y
  ret i8 %urem
}

define i1 @bounds_1(i8 %x, i8 %y, i8 %z) {
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 %z)
  %cmp = icmp ult i8 %umin, %umax
  ret i1 %cmp
}

define i1 @bounds_2(i8 %x, i8 %y, i8 %z) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %z)
  %cmp = icmp sge i8 %smax, %smin
  ret i1 %cmp
}

define i1 @bounds_3(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %cmp = icmp slt i8 %abs, 0
  ret i1 %cmp
}

define i1 @bounds_4(i8 %x, i8 %y) {
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  %cmp = icmp ule i8 %usub, %x
  ret i1 %cmp
}

define i1 @bounds_5(i8 %x, i8 %y) {
  %uadd = call i8 @llvm.uadd.sat.i8(i8 %x, i8 %y)
  %add = add i8 %x, %y
  %cmp = icmp uge i8 %uadd, %add
  ret i1 %cmp
}

define i1 @bounds_6(i8 %x, i8 %y) {
  %or = or i8 %x, -128
  %and = and i8 %y, 127
  %cmp = icmp slt i8 %or, %and
  ret i1 %cmp
}

define i1 @bounds_7(i8 %x) {
  %lshr = lshr i8 %x, 1
  %or = or i8 %x, 1
  %cmp = icmp ult i8 %lshr, %or
  ret i1 %cmp
}

define i1 @bounds_8(i8 %x, i8 %y) {
  %ashr = ashr exact i8 %x, %y
  %cmp = icmp sgt i8 %ashr, -1
  ret i1 %cmp
}

define i1 @bounds_9(i8 %x) {
  %mul = mul nuw i8 %x, 3
  %lshr = lshr i8 %x, 1
  %cmp = icmp uge i8 %mul, %lshr
  ret i1 %cmp
}

define i1 @bounds_10(i8 %x, i8 %y) {
  %shl = shl nuw i8 %x, %y
  %cmp = icmp ne i8 %shl, %x
  ret i1 %cmp
}

define i1 @bounds_11(i8 %x, i8 %y) {
  %or = or i8 %y, 1
  %add = add i8 %x, %or
  %cmp = icmp ne i8 %add, %x
  ret i1 %cmp
}

define i1 @bounds_12(i8 %x, i8 %y) {
  %or = or i8 %x, 1
  %or2 = or i8 %y, 1
  %mul = mul nsw i8 %or, %or2
  %cmp = icmp eq i8 %mul, 0
  ret i1 %cmp
}

define i1 @bounds_13(i8 %x) {
  %zext = zext i8 %x to i16
  %sext = sext i8 %x to i16
  %cmp = icmp ult i16 %zext, %sext
  ret i1 %cmp
}

define i1 @bounds_14(i8 %x, i8 %y) {
  %srem = srem i8 %x, %y
  %cmp = icmp slt i8 %srem, %y
  ret i1 %cmp
}

define i1 @bounds_15(i8 %x, i8 %y) {
  %shl = shl nuw i8 1, %y
  %sub = sub i8 %x, %shl
  %cmp = icmp eq i8 %sub, %x
  ret i1 %cmp
}

define i1 @bounds_16(i8 %x) {
  %sdiv = sdiv i8 %x, 2
  %cmp = icmp sgt i8 %sdiv, %x
  ret i1 %cmp
}

define i1 @bounds_17(i8 %x) {
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %cmp = icmp ule i8 %ctpop, %x
  ret i1 %cmp
}

define i1 @bounds_18(i8 %x, i8 %y, i8 %z) {
  %or = or i8 %x, 1
  %fshl = call i8 @llvm.fshl.i8(i8 %or, i8 %y, i8 %z)
  %cmp = icmp eq i8 %fshl, 0
  ret i1 %cmp
}

define i1 @offsets_1(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %add = add nsw i16 %zext, 5
  %zext2 = zext i8 %y to i16
  %cmp = icmp slt i16 %add, %zext2
  ret i1 %cmp
}

define i1 @offsets_2(i8 %x) {
  %shl = shl i8 %x, 2
  %add = add i8 %shl, 8
  %cmp = icmp ult i8 %add, 32
  ret i1 %cmp
}

define i1 @offsets_3(i8 %x, i8 %y) {
  %sub = sub nsw i8 9, %x
  %sub2 = sub nsw i8 4, %y
  %cmp = icmp sgt i8 %sub, %sub2
  ret i1 %cmp
}

define i1 @offsets_4(i8 %x, i8 %y) {
  %add = add nuw i8 %x, %y
  %cmp = icmp ugt i8 %add, %y
  ret i1 %cmp
}

define i1 @offsets_5(i8 %x) {
  %add = add i8 %x, 127
  %cmp = icmp sge i8 %add, -1
  ret i1 %cmp
}

define i1 @offsets_6(i8 %x) {
  %and = and i8 %x, 15
  %add = add i8 %and, -3
  %cmp = icmp ult i8 %add, 9
  ret i1 %cmp
}

define i1 @offsets_7(i8 %x, i8 %y) {
  %add = add nuw i8 %x, 4
  %or = or disjoint i8 %y, 4
  %cmp = icmp eq i8 %add, %or
  ret i1 %cmp
}

define i1 @offsets_8(i8 %x, i8 %y) {
  %add = add nsw i8 %x, -1
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %cmp = icmp slt i8 %add, %smax
  ret i1 %cmp
}

define i1 @offsets_9(i16 %h) {
  %trunc = trunc i16 %h to i8
  %add = add i8 %trunc, 3
  %cmp = icmp ult i8 %add, 7
  ret i1 %cmp
}

define i1 @offsets_10(i8 %x) {
  %add = add i8 %x, 8
  %lshr = lshr i8 %add, 4
  %cmp = icmp eq i8 %lshr, 0
  ret i1 %cmp
}

define i1 @offsets_11(i8 %x) {
  %add = add nsw i8 %x, 4
  %ashr = ashr i8 %add, 2
  %cmp = icmp ult i8 %ashr, 2
  ret i1 %cmp
}

define i1 @offsets_12(i8 %x) {
  %shl = shl i8 %x, 3
  %ashr = ashr i8 %shl, 3
  %cmp = icmp eq i8 %ashr, %x
  ret i1 %cmp
}

define i1 @offsets_13(i8 %x) {
  %shl = shl nuw i8 3, %x
  %cmp = icmp ugt i8 %shl, 20
  ret i1 %cmp
}

define i1 @offsets_14(i8 %x) {
  %shl = shl nsw i8 -3, %x
  %cmp = icmp slt i8 %shl, -20
  ret i1 %cmp
}

define i1 @offsets_15(i8 %x, i8 %y) {
  %udiv = udiv i8 %x, %y
  %cmp = icmp eq i8 %udiv, 0
  ret i1 %cmp
}

define i1 @offsets_16(i8 %x, i8 %y) {
  %shl = shl i8 -1, %y
  %and = and i8 %x, %shl
  %cmp = icmp ne i8 %and, 0
  ret i1 %cmp
}

define i1 @offsets_17(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %cmp = icmp ult i8 %x, %shl
  ret i1 %cmp
}

define i1 @offsets_18(i8 %x, i8 %y) {
  %shl = shl i8 -1, %y
  %not = xor i8 %shl, -1
  %cmp = icmp ule i8 %x, %not
  ret i1 %cmp
}

declare i8 @llvm.abs.i8(i8, i1)
declare void @llvm.assume(i1)
declare i8 @llvm.ctpop.i8(i8)
declare i8 @llvm.cttz.i8(i8, i1)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.scmp.i8.i8(i8, i8)
declare i8 @llvm.smax.i8(i8, i8)
declare i8 @llvm.smin.i8(i8, i8)
declare i8 @llvm.uadd.sat.i8(i8, i8)
declare i8 @llvm.ucmp.i8.i8(i8, i8)
declare i8 @llvm.umax.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
declare i8 @llvm.usub.sat.i8(i8, i8)
