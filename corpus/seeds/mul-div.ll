; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Products, quotients and remainders, with their wrap and exact flags.

define i8 @by_power_1(i8 %x) {
  %mul = mul nsw i8 %x, 8
  ret i8 %mul
}

define i8 @by_power_2(i8 %x) {
  %mul = mul nsw i8 %x, -1
  ret i8 %mul
}

define i8 @by_power_3(i8 %x, i8 %y) {
  %shl = shl nsw i8 1, %y
  %mul = mul nsw i8 %shl, %x
  ret i8 %mul
}

define i8 @by_power_4(i8 %x, i8 %y) {
  %shl = shl nuw i8 1, %y
  %add = add nuw i8 %shl, 1
  %mul = mul nuw i8 %add, %x
  ret i8 %mul
}

define i8 @by_power_5(i8 %x, i8 %y) {
  %shl = shl i8 -1, %y
  %not = xor i8 %shl, -1
  %mul = mul i8 %not, %x
  ret i8 %mul
}

define i8 @by_power_6(i8 %x, i8 %y) {
  %shl = shl i8 4, %y
  %udiv = udiv exact i8 %x, %shl
  ret i8 %udiv
}

define i8 @by_power_7(i8 %x) {
  %sdiv = sdiv exact i8 %x, 8
  ret i8 %sdiv
}

define i8 @by_power_8(i8 %x) {
  %sdiv = sdiv exact i8 %x, -4
  ret i8 %sdiv
}

define i8 @by_power_9(i8 %x, i8 %y) {
  %shl = shl nsw i8 1, %y
  %sdiv = sdiv exact i8 %x, %shl
  ret i8 %sdiv
}

define i8 @by_power_10(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %urem = urem i8 %x, %shl
  ret i8 %urem
}

define i8 @by_power_11(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 4, i8 16
  %udiv = udiv i8 %x, %sel
  ret i8 %udiv
}

define i8 @by_power_12(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 2, i8 8
  %mul = mul i8 %x, %sel
  ret i8 %mul
}

define i8 @by_power_13(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %umin = call i8 @llvm.umin.i8(i8 %shl, i8 8)
  %udiv = udiv i8 %x, %umin
  ret i8 %udiv
}

define i8 @product_of_1(i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %neg2 = sub nsw i8 0, %y
  %mul = mul nsw i8 %neg, %neg2
  ret i8 %mul
}

define i8 @product_of_2(i8 %x) {
  %neg = sub nsw i8 0, %x
  %mul = mul nsw i8 %neg, 5
  ret i8 %mul
}

define i8 @product_of_3(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %mul = mul nsw i8 %shl, 3
  ret i8 %mul
}

define i8 @product_of_4(i8 %x) {
  %add = add nuw i8 %x, 3
  %mul = mul nuw i8 %add, 5
  ret i8 %mul
}

define i8 @product_of_5(i8 %x, i8 %y) {
  %sub = sub i8 %x, %y
  %mul = mul i8 %sub, -4
  ret i8 %mul
}

define i8 @product_of_6(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %mul = mul nsw i8 %abs, %abs
  ret i8 %mul
}

define i8 @product_of_7(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 1, i8 -1
  %mul = mul i8 %sel, %x
  ret i8 %mul
}

define i8 @product_of_8(i1 %c, i8 %x) {
  %zext = zext i1 %c to i8
  %mul = mul i8 %zext, %x
  ret i8 %mul
}

define i8 @product_of_9(i1 %c, i1 %d) {
  %sext = sext i1 %c to i8
  %sext2 = sext i1 %d to i8
  %mul = mul i8 %sext, %sext2
  ret i8 %mul
}

define i8 @product_of_10(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, 7
  %mul = mul i8 %lshr, %y
  ret i8 %mul
}

define i8 @product_of_11(i8 %x, i8 %y) {
  %and = and i8 %x, 1
  %mul = mul i8 %and, %y
  ret i8 %mul
}

define i8 @product_of_12(i8 %x) {
  %ashr = ashr i8 %x, 7
  %or = or i8 %ashr, 1
  %mul = mul i8 %or, %x
  ret i8 %mul
}

define i8 @product_of_13(i8 %x) {
  %lshr = lshr exact i8 %x, 2
  %mul = mul nuw i8 %lshr, 5
  ret i8 %mul
}

define i8 @product_of_14(i8 %x, i8 %y) {
  %udiv = udiv exact i8 %x, %y
  %mul = mul i8 %udiv, %y
  ret i8 %mul
}

define i8 @product_of_15(i8 %x, i8 %y) {
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %mul = mul i8 %smin, %smax
  ret i8 %mul
}

define i8 @cancel_1(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, %y
  %sdiv = sdiv i8 %mul, %y
  ret i8 %sdiv
}

define i8 @cancel_2(i8 %x) {
  %mul = mul nuw i8 %x, 12
  %udiv = udiv i8 %mul, 4
  ret i8 %udiv
}

define i8 @cancel_3(i8 %x) {
  %mul = mul nsw i8 %x, 3
  %sdiv = sdiv exact i8 %mul, 12
  ret i8 %sdiv
}

define i8 @cancel_4(i8 %x, i8 %y) {
  %shl = shl nuw i8 %x, %y
  %udiv = udiv i8 %shl, %x
  ret i8 %udiv
}

define i8 @cancel_5(i8 %x, i8 %y, i8 %z) {
  %shl = shl nsw i8 %x, %z
  %shl2 = shl nsw i8 %y, %z
  %sdiv = sdiv i8 %shl, %shl2
  ret i8 %sdiv
}

define i8 @cancel_6(i8 %x, i8 %y, i8 %z) {
  %mul = mul nuw i8 %x, %y
  %mul2 = mul nuw i8 %x, %z
  %udiv = udiv i8 %mul, %mul2
  ret i8 %udiv
}

define i8 @cancel_7(i8 %x, i8 %y, i8 %z) {
  %mul = mul nuw i8 %x, %y
  %shl = shl nuw i8 %x, %z
  %udiv = udiv i8 %mul, %shl
  ret i8 %udiv
}

define i8 @cancel_8(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %sdiv = sdiv i8 %shl, 12
  ret i8 %sdiv
}

define i8 @cancel_9(i8 %x) {
  %mul = mul nsw i8 %x, 6
  %add = add nsw i8 %mul, 12
  %sdiv = sdiv i8 %add, 6
  ret i8 %sdiv
}

define i8 @nested_1(i8 %x) {
  %udiv = udiv i8 %x, 3
  %udiv2 = udiv i8 %udiv, 5
  ret i8 %udiv2
}

define i8 @nested_2(i8 %x) {
  %sdiv = sdiv i8 %x, 3
  %sdiv2 = sdiv i8 %sdiv, -5
  ret i8 %sdiv2
}

define i8 @nested_3(i8 %x) {
  %lshr = lshr exact i8 %x, 1
  %udiv = udiv exact i8 %lshr, 6
  ret i8 %udiv
}

define i8 @nested_4(i8 %x) {
  %udiv = udiv i8 %x, 3
  %lshr = lshr i8 %udiv, 2
  ret i8 %lshr
}

define i8 @nested_5(i8 %x, i8 %y, i8 %z) {
  %udiv = udiv i8 %x, %y
  %udiv2 = udiv i8 %udiv, %z
  ret i8 %udiv2
}

define i8 @special_divisor_1(i8 %x) {
  %udiv = udiv i8 %x, -3
  ret i8 %udiv
}

define i8 @special_divisor_2(i8 %x) {
  %sdiv = sdiv i8 %x, -128
  ret i8 %sdiv
}

define i8 @special_divisor_3(i8 %x) {
  %sdiv = sdiv i8 %x, -1
  ret i8 %sdiv
}

define i8 @special_divisor_4(i8 %x) {
  %sdiv = sdiv i8 1, %x
  ret i8 %sdiv
}

define i8 @special_divisor_5(i8 %x) {
  %udiv = udiv i8 1, %x
  ret i8 %udiv
}

define i8 @special_divisor_6(i1 %c, i8 %x) {
  %sext = sext i1 %c to i8
  %udiv = udiv i8 %x, %sext
  ret i8 %udiv
}

define i8 @special_divisor_7(i1 %c, i8 %x, i8 %y) {
  %sel = select i1 %c, i8 0, i8 %y
  %sdiv = sdiv i8 %x, %sel
  ret i8 %sdiv
}

define i8 @special_divisor_8(i8 %x) {
  %urem = urem i8 %x, -5
  ret i8 %urem
}

define i8 @special_divisor_9(i1 %c, i8 %x) {
  %sext = sext i1 %c to i8
  %urem = urem i8 %x, %sext
  ret i8 %urem
}

define i8 @special_divisor_10(i8 %x) {
  %srem = srem i8 %x, -4
  ret i8 %srem
}

define i8 @special_divisor_11(i8 %x) {
  %neg = sub nsw i8 0, %x
  %sdiv = sdiv i8 %neg, %x
  ret i8 %sdiv
}

define i8 @special_divisor_12(i8 %x) {
  %neg = sub nsw i8 0, %x
  %sdiv = sdiv i8 %neg, 5
  ret i8 %sdiv
}

define i8 @special_divisor_13(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %sdiv = sdiv i8 %abs, %x
  ret i8 %sdiv
}

define i8 @special_divisor_14(i8 %x, i8 %y) {
  %neg = sub nsw i8 0, %x
  %srem = srem i8 %neg, %y
  ret i8 %srem
}

define i8 @remainder_1(i8 %x) {
  %mul = mul nuw i8 %x, 12
  %mul2 = mul nuw i8 %x, 8
  %urem = urem i8 %mul, %mul2
  ret i8 %urem
}

define i8 @remainder_2(i8 %x) {
  %mul = mul nsw i8 %x, 9
  %mul2 = mul nsw i8 %x, 6
  %srem = srem i8 %mul, %mul2
  ret i8 %srem
}

define i8 @remainder_3(i8 %x) {
  %shl = shl nsw i8 %x, 3
  %shl2 = shl nsw i8 %x, 1
  %srem = srem i8 %shl, %shl2
  ret i8 %srem
}

define i8 @remainder_4(i8 %x) {
  %shl = shl nuw i8 12, %x
  %shl2 = shl nuw i8 5, %x
  %urem = urem i8 %shl, %shl2
  ret i8 %urem
}

define i8 @remainder_5(i8 %x) {
  %urem = urem i8 %x, 12
  %urem2 = urem i8 %urem, 4
  ret i8 %urem2
}

define i8 @remainder_6(i8 %x, i8 %y) {
  %and = and i8 %x, 63
  %and2 = and i8 %y, 7
  %srem = srem i8 %and, %and2
  ret i8 %srem
}

define i8 @remainder_7(i8 %x, i8 %y) {
  %urem = urem i8 %x, %y
  %add = add i8 %urem, 1
  %urem2 = urem i8 %add, %y
  ret i8 %urem2
}

define i8 @remainder_8(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 9, i8 %x
  %urem = urem i8 %sel, 4
  ret i8 %urem
}

define i16 @narrow_1(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %udiv = udiv i16 %zext, %zext2
  ret i16 %udiv
}

define i16 @narrow_2(i8 %x) {
  %zext = zext i8 %x to i16
  %urem = urem i16 %zext, 10
  ret i16 %urem
}

define i16 @narrow_3(i8 %x) {
  %sext = sext i8 %x to i16
  %sdiv = sdiv i16 %sext, 7
  ret i16 %sdiv
}

define i8 @narrow_4(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %mul = mul i16 %zext, %zext2
  %trunc = trunc i16 %mul to i8
  ret i8 %trunc
}

define i8 @logarithm_1(i8 %x, i8 %y) {
  %trunc = trunc i8 %y to i4
  %shl = shl nuw i4 1, %trunc
  %zext = zext i4 %shl to i8
  %udiv = udiv i8 %x, %zext
  ret i8 %udiv
}

define i8 @logarithm_2(i8 %x, i8 %y) {
  %lshr = lshr exact i8 64, %y
  %mul = mul i8 %x, %lshr
  ret i8 %mul
}

define i8 @logarithm_3(i8 %x, i8 %y, i8 %z) {
  %shl = shl i8 1, %y
  %shl2 = shl i8 1, %z
  %and = and i8 %shl, %shl2
  %udiv = udiv i8 %x, %and
  ret i8 %udiv
}

define i8 @logarithm_4(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %umax = call i8 @llvm.umax.i8(i8 %shl, i8 4)
  %mul = mul nuw i8 %umax, %x
  ret i8 %mul
}

define i16 @logarithm_5(i16 %h, i8 %x) {
  %shl = shl i8 2, %x
  %zext = zext i8 %shl to i16
  %udiv = udiv exact i16 %h, %zext
  ret i16 %udiv
}

define i8 @logarithm_6(i16 %h, i8 %x) {
  %shl = shl i16 1, %h
  %trunc = trunc nuw i16 %shl to i8
  %udiv = udiv i8 %x, %trunc
  ret i8 %udiv
}

define i8 @logarithm_7(i8 %x, i8 %y) {
  %neg = sub i8 0, %y
  %and = and i8 %y, %neg
  %urem = urem i8 %x, %and
  ret i8 %urem
}

define i8 @logarithm_8(i8 %x, i8 %y) {
  %shl = shl nuw i8 %x, 2
  %shl2 = shl nuw i8 1, %y
  %udiv = udiv i8 %shl, %shl2
  ret i8 %udiv
}

define i8 @logarithm_9(i8 %x, i8 %y) {
  %lshr = lshr i8 -128, %y
  %sdiv = sdiv exact i8 %x, %lshr
  ret i8 %sdiv
}

define i8 @of_choices_1(i1 %c, i8 %y) {
  %sel = select i1 %c, i8 12, i8 -8
  %sel2 = select i1 %c, i8 4, i8 %y
  %sdiv = sdiv i8 %sel, %sel2
  ret i8 %sdiv
}

define i8 @of_choices_2(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 7
  %urem = urem i8 100, %sel
  ret i8 %urem
}

define i8 @of_choices_3(i1 %c, i8 %x, i8 %y) {
  %sel = select i1 %c, i8 %y, i8 -1
  %srem = srem i8 %x, %sel
  ret i8 %srem
}

define i8 @of_choices_4(i1 %c, i8 %x, i8 %y) {
  %sel = select i1 %c, i8 0, i8 %x
  %mul = mul nsw i8 %sel, %y
  ret i8 %mul
}

define i8 @of_choices_5(i8 %x) {
  %ashr = ashr i8 %x, 7
  %mul = mul nsw i8 %ashr, 5
  ret i8 %mul
}

define i8 @of_choices_6(i8 %x, i8 %y) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %abs2 = call i8 @llvm.abs.i8(i8 %y, i1 true)
  %mul = mul nsw i8 %abs, %abs2
  ret i8 %mul
}

define i8 @of_choices_7(i8 %x, i8 %y) {
  %shl = shl nsw i8 1, %y
  %add = add nsw i8 %shl, 1
  %mul = mul i8 %add, %x
  ret i8 %mul
}

define i8 @of_choices_8(i1 %c, i1 %d) {
  %zext = zext i1 %c to i8
  %zext2 = zext i1 %d to i8
  %mul = mul nuw i8 %zext, %zext2
  ret i8 %mul
}

define i16 @of_choices_9(i8 %x, i8 %y) {
  %sext = sext i8 %x to i16
  %sext2 = sext i8 %y to i16
  %mul = mul nsw i16 %sext, %sext2
  ret i16 %mul
}

declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.smax.i8(i8, i8)
declare i8 @llvm.smin.i8(i8, i8)
declare i8 @llvm.umax.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
