; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; RUN: opt -passes=reassociate -S < %s
; Sums and differences, whose wrap flags must not outlive a regrouping.

define i8 @constants_meet_1(i8 %x) {
  %add = add nsw i8 %x, 20
  %add2 = add nsw i8 %add, 100
  ret i8 %add2
}

define i8 @constants_meet_2(i8 %x) {
  %sub = sub nuw i8 100, %x
  %add = add nuw i8 %sub, 7
  ret i8 %add
}

define i8 @constants_meet_3(i8 %x) {
  %add = add nsw i8 %x, 3
  %sub = sub nsw i8 10, %add
  ret i8 %sub
}

define i8 @constants_meet_4(i8 %x) {
  %sub = sub nuw i8 20, %x
  %sub2 = sub nuw i8 50, %sub
  ret i8 %sub2
}

define i8 @negation_1(i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %add = add nsw i8 %neg, %y
  ret i8 %add
}

define i8 @negation_2(i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %y
  %sub = sub nsw i8 %x, %neg
  ret i8 %sub
}

define i8 @negation_3(i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %neg2 = sub nsw i8 0, %y
  %add = add i8 %neg, %neg2
  ret i8 %add
}

define i8 @negation_4(i8 %x, i8 %y) {
  %sub = sub nsw i8 %x, %y
  %neg = sub nsw i8 0, %sub
  ret i8 %neg
}

define i8 @negation_5(i8 %x) {
  %mul = mul nsw i8 %x, 6
  %neg = sub nsw i8 0, %mul
  ret i8 %neg
}

define i8 @negation_6(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %neg = sub nsw i8 0, %shl
  ret i8 %neg
}

define i8 @negation_7(i8 %x) {
  %sdiv = sdiv exact i8 %x, 4
  %neg = sub i8 0, %sdiv
  ret i8 %neg
}

define i8 @negation_8(i8 %x) {
  %ashr = ashr exact i8 %x, 7
  %neg = sub i8 0, %ashr
  ret i8 %neg
}

define i8 @negation_9(i1 %c, i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %sel = select i1 %c, i8 %neg, i8 %y
  %neg2 = sub nsw i8 0, %sel
  ret i8 %neg2
}

define i8 @negation_10(i1 %c) {
  %zext = zext i1 %c to i8
  %neg = sub i8 0, %zext
  ret i8 %neg
}

define i8 @negation_11(i8 %x) {
  %or = or disjoint i8 %x, 3
  %neg = sub i8 0, %or
  ret i8 %neg
}

define i8 @negation_12(i1 %c, i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %sel = select i1 %c, i8 5, i8 %neg
  %sub = sub i8 %y, %sel
  ret i8 %sub
}

define i8 @complement_1(i8 %x) {
  %not = xor i8 %x, -1
  %add = add nsw i8 %not, 1
  ret i8 %add
}

define i8 @complement_2(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %sub = sub nsw i8 %not, %not2
  ret i8 %sub
}

define i8 @complement_3(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %add = add i8 %not, %y
  %add2 = add nuw i8 %add, 1
  ret i8 %add2
}

define i8 @complement_4(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %sub = sub nuw i8 %y, %not
  ret i8 %sub
}

define i8 @complement_5(i8 %x) {
  %add = add nsw i8 %x, 5
  %not = xor i8 %add, -1
  ret i8 %not
}

define i8 @complement_6(i8 %x, i8 %y) {
  %sub = sub nsw i8 %x, %y
  %not = xor i8 %sub, -1
  ret i8 %not
}

define i8 @common_term_1(i8 %x, i8 %y, i8 %z) {
  %add = add nsw i8 %x, %y
  %add2 = add nsw i8 %x, %z
  %sub = sub nsw i8 %add, %add2
  ret i8 %sub
}

define i8 @common_term_2(i8 %x, i8 %y) {
  %add = add nuw i8 %x, %y
  %sub = sub nuw i8 %add, %x
  ret i8 %sub
}

define i8 @common_term_3(i8 %x, i8 %y, i8 %z) {
  %sub = sub nsw i8 %x, %y
  %sub2 = sub nsw i8 %z, %x
  %add = add nsw i8 %sub, %sub2
  ret i8 %add
}

define i8 @common_term_4(i8 %x, i8 %y, i8 %z) {
  %sub = sub nsw i8 %x, %y
  %sub2 = sub nsw i8 %sub, %z
  ret i8 %sub2
}

define i8 @common_term_5(i8 %x, i8 %y) {
  %sub = sub nuw i8 %x, %y
  %sub2 = sub nuw i8 %x, %sub
  ret i8 %sub2
}

define i8 @common_term_6(i8 %x, i8 %y) {
  %add = add nuw i8 %x, 9
  %add2 = add nuw i8 %y, 4
  %sub = sub i8 %add, %add2
  ret i8 %sub
}

define i8 @factor_1(i8 %x, i8 %y, i8 %z) {
  %mul = mul nsw i8 %x, %y
  %mul2 = mul nsw i8 %x, %z
  %add = add nsw i8 %mul, %mul2
  ret i8 %add
}

define i8 @factor_2(i8 %x) {
  %mul = mul nuw i8 %x, 5
  %add = add nuw i8 %mul, %x
  ret i8 %add
}

define i8 @factor_3(i8 %x, i8 %y, i8 %z) {
  %shl = shl nsw i8 %x, %z
  %shl2 = shl nsw i8 %y, %z
  %sub = sub nsw i8 %shl, %shl2
  ret i8 %sub
}

define i8 @factor_4(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %mul = mul nsw i8 %x, 3
  %add = add nsw i8 %shl, %mul
  ret i8 %add
}

define i8 @factor_5(i8 %x) {
  %add = add nsw i8 %x, %x
  ret i8 %add
}

define i8 @bitwise_terms_1(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %or = or i8 %x, %y
  %add = add nsw i8 %and, %or
  ret i8 %add
}

define i8 @bitwise_terms_2(i8 %x, i8 %y) {
  %xor = xor i8 %x, %y
  %and = and i8 %x, %y
  %add = add nuw i8 %xor, %and
  ret i8 %add
}

define i8 @bitwise_terms_3(i8 %x, i8 %y) {
  %or = or i8 %x, %y
  %and = and i8 %x, %y
  %sub = sub i8 %or, %and
  ret i8 %sub
}

define i8 @bitwise_terms_4(i8 %x, i8 %y) {
  %add = add i8 %x, %y
  %or = or i8 %x, %y
  %sub = sub i8 %add, %or
  ret i8 %sub
}

define i8 @bitwise_terms_5(i8 %x, i8 %y) {
  %or = or i8 %x, %y
  %sub = sub nuw i8 %or, %x
  ret i8 %sub
}

define i8 @bitwise_terms_6(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %sub = sub i8 %x, %and
  ret i8 %sub
}

define i8 @bitwise_terms_7(i8 %x) {
  %xor = xor i8 %x, -128
  %add = add i8 %xor, 5
  ret i8 %add
}

define i8 @bitwise_terms_8(i8 %x) {
  %or = or i8 %x, 16
  %add = add i8 %or, -16
  ret i8 %add
}

define i8 @bitwise_terms_9(i8 %x) {
  %and = and i8 %x, 15
  %sub = sub nuw i8 15, %and
  ret i8 %sub
}

define i8 @bitwise_terms_10(i8 %x) {
  %and = and i8 %x, 15
  %xor = xor i8 %and, 8
  %add = add i8 %xor, -8
  ret i8 %add
}

define i8 @bitwise_terms_11(i8 %x) {
  %or = or disjoint i8 %x, 4
  %add = add nsw i8 %or, 3
  ret i8 %add
}

define i8 @extended_1(i1 %c) {
  %zext = zext i1 %c to i8
  %add = add i8 %zext, -1
  ret i8 %add
}

define i8 @extended_2(i1 %c, i8 %x) {
  %sext = sext i1 %c to i8
  %add = add i8 %sext, %x
  ret i8 %add
}

define i8 @extended_3(i1 %c, i8 %x) {
  %zext = zext i1 %c to i8
  %sub = sub i8 %x, %zext
  ret i8 %sub
}

define i16 @extended_4(i8 %x) {
  %add = add nsw i8 %x, 3
  %sext = sext i8 %add to i16
  %add2 = add nsw i16 %sext, 7
  ret i16 %add2
}

define i16 @extended_5(i8 %x) {
  %add = add nuw i8 %x, 9
  %zext = zext i8 %add to i16
  %add2 = add i16 %zext, -4
  ret i16 %add2
}

define i16 @extended_6(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %add = add i16 %zext, %zext2
  ret i16 %add
}

define i16 @extended_7(i8 %x) {
  %add = add i8 %x, -1
  %zext = zext i8 %add to i16
  %add2 = add i16 %zext, 1
  ret i16 %add2
}

define i8 @remainder_1(i8 %x) {
  %urem = urem i8 %x, 4
  %udiv = udiv i8 %x, 4
  %urem2 = urem i8 %udiv, 3
  %mul = mul i8 %urem2, 4
  %add = add i8 %urem, %mul
  ret i8 %add
}

define i8 @remainder_2(i8 %x, i8 %y) {
  %sdiv = sdiv i8 %x, %y
  %mul = mul i8 %sdiv, %y
  %sub = sub i8 %x, %mul
  ret i8 %sub
}

define i8 @remainder_3(i8 %x) {
  %udiv = udiv i8 %x, 10
  %mul = mul i8 %udiv, 3
  %urem = urem i8 %x, 10
  %add = add i8 %mul, %urem
  ret i8 %add
}

define i8 @remainder_4(i8 %x) {
  %sdiv = sdiv i8 %x, 4
  %and = and i8 %x, -125
  %cmp = icmp ugt i8 %and, -128
  %sext = sext i1 %cmp to i8
  %add = add i8 %sdiv, %sext
  ret i8 %add
}

define i8 @square_1(i8 %x, i8 %y) {
  %mul = mul i8 %x, %x
  %mul2 = mul i8 %y, %y
  %add = add i8 %mul, %mul2
  %shl = shl i8 %x, 1
  %mul3 = mul i8 %shl, %y
  %add2 = add i8 %add, %mul3
  ret i8 %add2
}

define i8 @square_2(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, %x
  %mul2 = mul nsw i8 %y, %y
  %sub = sub nsw i8 %mul, %mul2
  ret i8 %sub
}

define i8 @of_choices_1(i1 %c, i8 %x, i8 %y, i8 %z) {
  %sel = select i1 %c, i8 %x, i8 %y
  %sel2 = select i1 %c, i8 %z, i8 %y
  %sub = sub nsw i8 %sel, %sel2
  ret i8 %sub
}

define i8 @of_choices_2(i1 %c, i8 %x, i8 %y, i8 %z) {
  %neg = sub nsw i8 0, %x
  %sel = select i1 %c, i8 %neg, i8 %y
  %add = add nsw i8 %sel, %z
  ret i8 %add
}

define i8 @of_choices_3(i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %smax = call i8 @llvm.smax.i8(i8 %neg, i8 %y)
  %sub = sub nsw i8 0, %smax
  ret i8 %sub
}

define i8 @of_choices_4(i8 %x) {
  %shl = shl nsw i8 %x, 1
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %sub = sub i8 %shl, %abs
  ret i8 %sub
}

define i8 @of_choices_5(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %sel = select i1 %cmp, i8 1, i8 0
  %add = add nuw i8 %sel, %x
  ret i8 %add
}

define i8 @of_choices_6(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %sext = sext i1 %cmp to i8
  %add = add i8 %x, %sext
  ret i8 %add
}

define i8 @of_choices_7(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %sel = select i1 %cmp, i8 %x, i8 %y
  %sub = sub nsw i8 %x, %sel
  ret i8 %sub
}

define i8 @of_choices_8(i8 %x) {
  %ashr = ashr i8 %x, 7
  %cmp = icmp sgt i8 %x, 0
  %zext = zext i1 %cmp to i8
  %add = add i8 %ashr, %zext
  ret i8 %add
}

define i8 @of_choices_9(i16 %h) {
  %ashr = ashr i16 %h, 15
  %trunc = trunc i16 %ashr to i8
  %neg = sub i8 0, %trunc
  ret i8 %neg
}

define i8 @of_choices_10(i8 %x, i8 %y) {
  %scmp = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  %neg = sub nsw i8 0, %scmp
  ret i8 %neg
}

define i8 @rounding_1(i8 %x) {
  %add = add i8 %x, 7
  %and = and i8 %add, -8
  ret i8 %and
}

define i8 @rounding_2(i8 %x) {
  %udiv = udiv i8 %x, 4
  %urem = urem i8 %x, 4
  %cmp = icmp ne i8 %urem, 0
  %zext = zext i1 %cmp to i8
  %add = add i8 %udiv, %zext
  ret i8 %add
}

define i8 @rounding_3(i8 %x) {
  %and = and i8 %x, 7
  %sub = sub i8 %x, %and
  ret i8 %sub
}

define i8 @rounding_4(i8 %x) {
  %urem = urem i8 %x, 6
  %sub = sub i8 %x, %urem
  ret i8 %sub
}

define i8 @rounding_5(i8 %x) {
  %lshr = lshr i8 %x, 1
  %and = and i8 %x, 1
  %add = add i8 %lshr, %and
  ret i8 %add
}

define i8 @rounding_6(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %xor = xor i8 %x, %y
  %lshr = lshr i8 %xor, 1
  %add = add nuw i8 %and, %lshr
  ret i8 %add
}

define i8 @rounding_7(i8 %x, i8 %y) {
  %or = or i8 %x, %y
  %xor = xor i8 %x, %y
  %lshr = lshr i8 %xor, 1
  %sub = sub i8 %or, %lshr
  ret i8 %sub
}

define i8 @rounding_8(i8 %x) {
  %sdiv = sdiv i8 %x, -4
  %shl = shl i8 %sdiv, 2
  %add = add i8 %shl, %x
  ret i8 %add
}

define i8 @rounding_9(i8 %x) {
  %shl = shl nsw i8 1, %x
  %add = add nsw i8 %shl, -1
  ret i8 %add
}

define i8 @rounding_10(i8 %x) {
  %shl = shl nuw i8 1, %x
  %add = add nuw i8 %shl, -1
  ret i8 %add
}

declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.scmp.i8.i8(i8, i8)
declare i8 @llvm.smax.i8(i8, i8)
