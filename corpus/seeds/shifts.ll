; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Shifts, rotations and funnel shifts.

define i8 @same_way_1(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %shl2 = shl nuw i8 %shl, 3
  ret i8 %shl2
}

define i8 @same_way_2(i8 %x) {
  %lshr = lshr i8 %x, 2
  %lshr2 = lshr exact i8 %lshr, 3
  ret i8 %lshr2
}

define i8 @same_way_3(i8 %x) {
  %ashr = ashr exact i8 %x, 5
  %ashr2 = ashr exact i8 %ashr, 4
  ret i8 %ashr2
}

define i8 @same_way_4(i8 %x, i8 %y) {
  %sub = sub i8 6, %y
  %shl = shl i8 %x, %sub
  %shl2 = shl i8 %shl, %y
  ret i8 %shl2
}

define i8 @same_way_5(i16 %h) {
  %lshr = lshr i16 %h, 4
  %trunc = trunc i16 %lshr to i8
  %lshr2 = lshr i8 %trunc, 2
  ret i8 %lshr2
}

define i8 @same_way_6(i8 %x) {
  %mul = mul nsw i8 %x, 3
  %shl = shl nsw i8 %mul, 2
  ret i8 %shl
}

define i8 @opposite_1(i8 %x) {
  %shl = shl nuw i8 %x, 3
  %lshr = lshr i8 %shl, 1
  ret i8 %lshr
}

define i8 @opposite_2(i8 %x) {
  %ashr = ashr exact i8 %x, 1
  %shl = shl nsw i8 %ashr, 3
  ret i8 %shl
}

define i8 @opposite_3(i8 %x) {
  %lshr = lshr i8 %x, 3
  %shl = shl nuw i8 %lshr, 1
  ret i8 %shl
}

define i8 @opposite_4(i8 %x) {
  %shl = shl nsw i8 %x, 2
  %ashr = ashr i8 %shl, 4
  ret i8 %ashr
}

define i8 @opposite_5(i8 %x, i8 %y) {
  %shl = shl i8 %x, %y
  %lshr = lshr i8 %shl, %y
  ret i8 %lshr
}

define i8 @opposite_6(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, %y
  %shl = shl i8 %lshr, %y
  ret i8 %shl
}

define i8 @opposite_7(i16 %h) {
  %lshr = lshr exact i16 %h, 3
  %trunc = trunc i16 %lshr to i8
  %shl = shl i8 %trunc, 5
  ret i8 %shl
}

define i16 @opposite_8(i8 %x) {
  %zext = zext i8 %x to i16
  %shl = shl i16 %zext, 8
  %ashr = ashr i16 %shl, 8
  ret i16 %ashr
}

define i8 @over_operator_1(i8 %x) {
  %add = add i8 %x, 3
  %shl = shl nuw i8 %add, 2
  ret i8 %shl
}

define i8 @over_operator_2(i8 %x, i8 %y) {
  %shl = shl nuw i8 %x, 2
  %add = add nuw i8 %shl, %y
  %lshr = lshr i8 %add, 2
  ret i8 %lshr
}

define i8 @over_operator_3(i8 %x, i8 %y, i8 %z) {
  %shl = shl nuw i8 %x, %z
  %sub = sub nuw i8 %shl, %y
  %lshr = lshr exact i8 %sub, %z
  ret i8 %lshr
}

define i8 @over_operator_4(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, 2
  %and = and i8 %lshr, %y
  %shl = shl i8 %and, 2
  ret i8 %shl
}

define i8 @over_operator_5(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, 1
  %xor = xor i8 %lshr, %y
  %lshr2 = lshr i8 %xor, 2
  ret i8 %lshr2
}

define i8 @over_operator_6(i8 %x) {
  %mul = mul nuw i8 %x, 5
  %lshr = lshr i8 %mul, 2
  ret i8 %lshr
}

define i8 @over_operator_7(i8 %x) {
  %mul = mul nsw i8 %x, 9
  %ashr = ashr i8 %mul, 3
  ret i8 %ashr
}

define i16 @over_operator_8(i16 %h) {
  %mul = mul nuw i16 %h, 257
  %lshr = lshr i16 %mul, 8
  ret i16 %lshr
}

define i8 @over_operator_9(i8 %x, i8 %y, i8 %z) {
  %shl = shl i8 %x, %z
  %shl2 = shl nuw i8 %y, %z
  %and = and i8 %shl, %shl2
  ret i8 %and
}

define i8 @over_operator_10(i8 %x, i8 %y, i8 %z) {
  %lshr = lshr exact i8 %x, %z
  %lshr2 = lshr i8 %y, %z
  %or = or disjoint i8 %lshr, %lshr2
  ret i8 %or
}

define i8 @over_operator_11(i1 %c, i8 %x) {
  %add = add i8 %x, 3
  %sel = select i1 %c, i8 %add, i8 %x
  %shl = shl i8 %sel, 1
  ret i8 %shl
}

define i8 @over_operator_12(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %add = add i8 %shl, -1
  %and = and i8 %x, %add
  %sub = sub i8 8, %y
  %shl2 = shl i8 %and, %sub
  ret i8 %shl2
}

define i8 @of_constant_1(i8 %x) {
  %add = add nuw i8 %x, 2
  %shl = shl nsw i8 3, %add
  ret i8 %shl
}

define i8 @of_constant_2(i8 %x) {
  %add = add nuw i8 %x, 1
  %lshr = lshr exact i8 96, %add
  ret i8 %lshr
}

define i8 @of_constant_3(i8 %x) {
  %add = add i8 %x, -2
  %shl = shl i8 16, %add
  ret i8 %shl
}

define i8 @of_constant_4(i8 %x) {
  %shl = shl i8 1, %x
  %lshr = lshr i8 %shl, 1
  ret i8 %lshr
}

define i8 @of_constant_5(i8 %x) {
  %sub = sub i8 7, %x
  %shl = shl i8 1, %sub
  ret i8 %shl
}

define i8 @of_constant_6(i8 %x) {
  %and = and i8 %x, 7
  %ashr = ashr i8 -128, %and
  ret i8 %ashr
}

define i8 @of_constant_7(i8 %x) {
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %shl = shl i8 1, %cttz
  ret i8 %shl
}

define i8 @of_constant_8(i8 %x, i8 %y) {
  %srem = srem i8 %y, 8
  %shl = shl i8 %x, %srem
  ret i8 %shl
}

define i8 @of_constant_9(i8 %x, i8 %y) {
  %or = or i8 %y, 7
  %shl = shl i8 %x, %or
  ret i8 %shl
}

define i8 @sign_bit_1(i8 %x, i8 %y) {
  %sub = sub nsw i8 %x, %y
  %lshr = lshr i8 %sub, 7
  ret i8 %lshr
}

define i8 @sign_bit_2(i8 %x) {
  %neg = sub i8 0, %x
  %or = or i8 %neg, %x
  %ashr = ashr i8 %or, 7
  ret i8 %ashr
}

define i16 @sign_bit_3(i8 %x) {
  %sext = sext i8 %x to i16
  %lshr = lshr i16 %sext, 15
  ret i16 %lshr
}

define i8 @sign_bit_4(i1 %c) {
  %sext = sext i1 %c to i8
  %lshr = lshr i8 %sext, 3
  ret i8 %lshr
}

define i8 @sign_bit_5(i8 %x) {
  %srem = srem i8 %x, 2
  %lshr = lshr i8 %srem, 7
  ret i8 %lshr
}

define i16 @sign_bit_6(i8 %x) {
  %sext = sext i8 %x to i16
  %ashr = ashr i16 %sext, 3
  ret i16 %ashr
}

define i8 @sign_bit_7(i8 %x) {
  %not = xor i8 %x, -1
  %lshr = lshr i8 %not, 7
  ret i8 %lshr
}

define i16 @sign_bit_8(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %add = add i16 %zext, %zext2
  %lshr = lshr i16 %add, 8
  ret i16 %lshr
}

define i8 @sign_bit_9(i8 %x) {
  %ctlz = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %lshr = lshr i8 %ctlz, 3
  ret i8 %lshr
}

define i8 @sign_bit_10(i8 %x) {
  %shl = shl i8 %x, 7
  %ashr = ashr i8 %shl, 7
  ret i8 %ashr
}

define i8 @rotate_1(i8 %x) {
  %shl = shl i8 %x, 3
  %lshr = lshr i8 %x, 5
  %or = or i8 %shl, %lshr
  ret i8 %or
}

define i8 @rotate_2(i8 %x, i8 %y) {
  %shl = shl i8 %x, %y
  %sub = sub i8 8, %y
  %lshr = lshr i8 %x, %sub
  %or = or i8 %shl, %lshr
  ret i8 %or
}

define i8 @rotate_3(i8 %x, i8 %y) {
  %and = and i8 %y, 7
  %shl = shl i8 %x, %and
  %neg = sub i8 0, %y
  %and2 = and i8 %neg, 7
  %lshr = lshr i8 %x, %and2
  %or = or i8 %shl, %lshr
  ret i8 %or
}

define i8 @rotate_4(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp eq i8 %z, 0
  %shl = shl i8 %x, %z
  %sub = sub i8 8, %z
  %lshr = lshr i8 %y, %sub
  %or = or i8 %shl, %lshr
  %sel = select i1 %cmp, i8 %x, i8 %or
  ret i8 %sel
}

define i8 @rotate_5(i16 %h, i8 %x) {
  %zext = zext i8 %x to i16
  %and = and i16 %h, 7
  %shl = shl i16 %zext, %and
  %neg = sub i16 0, %h
  %and2 = and i16 %neg, 7
  %lshr = lshr i16 %zext, %and2
  %or = or i16 %shl, %lshr
  %trunc = trunc i16 %or to i8
  ret i8 %trunc
}

define i8 @funnel_1(i8 %x) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 0, i8 3)
  ret i8 %fshl
}

define i8 @funnel_2(i8 %x) {
  %fshr = call i8 @llvm.fshr.i8(i8 0, i8 %x, i8 3)
  ret i8 %fshr
}

define i8 @funnel_3(i8 %x, i8 %y) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 11)
  ret i8 %fshl
}

define i8 @funnel_4(i8 %x, i8 %y) {
  %fshr = call i8 @llvm.fshr.i8(i8 %x, i8 %y, i8 3)
  ret i8 %fshr
}

define i8 @funnel_5(i8 %x, i8 %y) {
  %and = and i8 %y, 7
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 %and)
  ret i8 %fshl
}

define i8 @funnel_6(i8 %x) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 2)
  %fshl2 = call i8 @llvm.fshl.i8(i8 %fshl, i8 %fshl, i8 3)
  ret i8 %fshl2
}

define i16 @funnel_7(i16 %h) {
  %fshl = call i16 @llvm.fshl.i16(i16 %h, i16 %h, i16 8)
  ret i16 %fshl
}

define i8 @funnel_8(i8 %x, i8 %y) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 4)
  %and = and i8 %fshl, 15
  ret i8 %and
}

define i8 @funnel_9(i8 %x, i8 %y, i8 %z) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 %z)
  %shl = shl i8 %x, %z
  %or = or i8 %fshl, %shl
  ret i8 %or
}

define i8 @funnel_10(i8 %x, i8 %y) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 0, i8 %y)
  ret i8 %fshl
}

define i8 @funnel_11(i8 %x, i8 %y) {
  %neg = sub i8 0, %y
  %fshr = call i8 @llvm.fshr.i8(i8 %x, i8 %x, i8 %neg)
  ret i8 %fshr
}

define i1 @funnel_12(i8 %x, i8 %y) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 %y)
  %cmp = icmp eq i8 %fshl, -1
  ret i1 %cmp
}

define i1 @funnel_13(i8 %w, i8 %x, i8 %y, i8 %z) {
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 %y)
  %fshl2 = call i8 @llvm.fshl.i8(i8 %z, i8 %z, i8 %w)
  %cmp = icmp eq i8 %fshl, %fshl2
  ret i1 %cmp
}

declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.cttz.i8(i8, i1)
declare i16 @llvm.fshl.i16(i16, i16, i16)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.fshr.i8(i8, i8, i8)
