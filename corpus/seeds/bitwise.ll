; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; RUN: opt -passes=reassociate -S < %s
; And, or and xor: masks, De Morgan's laws and known bits.

define i8 @de_morgan_1(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %and = and i8 %not, %not2
  ret i8 %and
}

define i8 @de_morgan_2(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %or = or disjoint i8 %not, %not2
  ret i8 %or
}

define i8 @de_morgan_3(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %and = and i8 %not, %y
  %not2 = xor i8 %and, -1
  ret i8 %not2
}

define i8 @de_morgan_4(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %or = or i8 %not, %not2
  %not3 = xor i8 %or, -1
  ret i8 %not3
}

define i8 @de_morgan_5(i8 %x, i8 %y, i8 %z) {
  %not = xor i8 %x, -1
  %and = and i8 %z, %not
  %not2 = xor i8 %y, -1
  %and2 = and i8 %and, %not2
  ret i8 %and2
}

define i8 @de_morgan_6(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %ashr = ashr exact i8 %not, %y
  %not2 = xor i8 %ashr, -1
  ret i8 %not2
}

define i8 @de_morgan_7(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %smax = call i8 @llvm.smax.i8(i8 %not, i8 %y)
  %not2 = xor i8 %smax, -1
  ret i8 %not2
}

define i8 @de_morgan_8(i1 %c, i8 %x) {
  %not = xor i8 %x, -1
  %sel = select i1 %c, i8 %not, i8 5
  %not2 = xor i8 %sel, -1
  ret i8 %not2
}

define i8 @to_xor_1(i8 %x, i8 %y) {
  %or = or i8 %x, %y
  %and = and i8 %x, %y
  %not = xor i8 %and, -1
  %and2 = and i8 %or, %not
  ret i8 %and2
}

define i8 @to_xor_2(i8 %x, i8 %y) {
  %not = xor i8 %y, -1
  %and = and i8 %x, %not
  %not2 = xor i8 %x, -1
  %and2 = and i8 %not2, %y
  %or = or i8 %and, %and2
  ret i8 %or
}

define i8 @to_xor_3(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %or = or i8 %x, %y
  %xor = xor i8 %and, %or
  ret i8 %xor
}

define i8 @to_xor_4(i8 %x, i8 %y) {
  %not = xor i8 %y, -1
  %or = or i8 %x, %not
  %not2 = xor i8 %x, -1
  %or2 = or i8 %not2, %y
  %xor = xor i8 %or, %or2
  ret i8 %xor
}

define i8 @to_xor_5(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %or = or i8 %x, %y
  %not = xor i8 %or, -1
  %or2 = or i8 %and, %not
  ret i8 %or2
}

define i8 @to_xor_6(i8 %x, i8 %y) {
  %xor = xor i8 %x, %y
  %and = and i8 %x, %y
  %or = or disjoint i8 %xor, %and
  ret i8 %or
}

define i8 @absorb_1(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %and = and i8 %not, %y
  %or = or i8 %x, %and
  ret i8 %or
}

define i8 @absorb_2(i8 %x, i8 %y) {
  %xor = xor i8 %x, %y
  %and = and i8 %x, %xor
  ret i8 %and
}

define i8 @absorb_3(i8 %x, i8 %y) {
  %or = or i8 %x, %y
  %xor = xor i8 %or, %y
  ret i8 %xor
}

define i8 @absorb_4(i8 %x, i8 %y, i8 %z) {
  %xor = xor i8 %x, %y
  %xor2 = xor i8 %y, %z
  %xor3 = xor i8 %xor2, %x
  %or = or i8 %xor, %xor3
  ret i8 %or
}

define i8 @absorb_5(i8 %x, i8 %y, i8 %z) {
  %or = or i8 %x, %y
  %not = xor i8 %or, -1
  %and = and i8 %not, %z
  %or2 = or i8 %x, %z
  %not2 = xor i8 %or2, -1
  %and2 = and i8 %not2, %y
  %or3 = or i8 %and, %and2
  ret i8 %or3
}

define i8 @absorb_6(i8 %x, i8 %y) {
  %or = or disjoint i8 %x, 1
  %or2 = or disjoint i8 %or, %y
  ret i8 %or2
}

define i8 @absorb_7(i8 %x, i8 %y, i8 %z) {
  %or = or i8 %x, %y
  %or2 = or i8 %x, %z
  %and = and i8 %or, %or2
  ret i8 %and
}

define i8 @masks_1(i8 %x) {
  %xor = xor i8 %x, 12
  %and = and i8 %xor, 10
  ret i8 %and
}

define i8 @masks_2(i8 %x) {
  %and = and i8 %x, 12
  %or = or i8 %and, 3
  ret i8 %or
}

define i8 @masks_3(i8 %x) {
  %or = or i8 %x, 12
  %xor = xor i8 %or, 5
  ret i8 %xor
}

define i8 @masks_4(i8 %x) {
  %add = add nsw i8 %x, 16
  %and = and i8 %add, 15
  ret i8 %and
}

define i8 @masks_5(i8 %x) {
  %add = add nuw i8 %x, 16
  %and = and i8 %add, 16
  ret i8 %and
}

define i8 @masks_6(i8 %x) {
  %sub = sub i8 7, %x
  %and = and i8 %sub, 3
  ret i8 %and
}

define i8 @masks_7(i8 %x, i8 %y) {
  %and = and i8 %x, -16
  %and2 = and i8 %y, 15
  %or = or i8 %and, %and2
  ret i8 %or
}

define i8 @masks_8(i8 %x) {
  %mul = mul nsw i8 %x, 6
  %and = and i8 %mul, 3
  ret i8 %and
}

define i8 @masks_9(i8 %x, i8 %y) {
  %and = and i8 %x, 1
  %neg = sub i8 0, %and
  %and2 = and i8 %neg, %y
  ret i8 %and2
}

define i8 @masks_10(i8 %x) {
  %xor = xor i8 %x, 5
  %lshr = lshr i8 %xor, 1
  %xor2 = xor i8 %lshr, 3
  ret i8 %xor2
}

define i8 @masks_11(i8 %x) {
  %lshr = lshr i8 12, %x
  %and = and i8 %lshr, 1
  ret i8 %and
}

define i8 @masks_12(i8 %x) {
  %shl = shl i8 4, %x
  %and = and i8 %shl, 16
  ret i8 %and
}

define i8 @merge_1(i8 %x, i8 %y, i8 %z) {
  %xor = xor i8 %x, %y
  %and = and i8 %xor, %z
  %xor2 = xor i8 %and, %y
  ret i8 %xor2
}

define i8 @merge_2(i1 %c, i8 %x, i8 %y) {
  %sext = sext i1 %c to i8
  %and = and i8 %x, %sext
  %not = xor i8 %sext, -1
  %and2 = and i8 %y, %not
  %or = or i8 %and, %and2
  ret i8 %or
}

define i8 @merge_3(i8 %x, i8 %y) {
  %ashr = ashr i8 %x, 7
  %and = and i8 %ashr, %y
  ret i8 %and
}

define i8 @merge_4(i8 %x, i8 %y, i8 %z) {
  %sub = sub nsw i8 %x, %y
  %ashr = ashr i8 %sub, 7
  %or = or i8 %ashr, %z
  ret i8 %or
}

define i8 @merge_5(i1 %c, i8 %x) {
  %sext = sext i1 %c to i8
  %and = and i8 %sext, %x
  ret i8 %and
}

define i8 @merge_6(i8 %x) {
  %ashr = ashr i8 %x, 7
  %add = add i8 %x, %ashr
  %xor = xor i8 %add, %ashr
  ret i8 %xor
}

define i8 @merge_7(i8 %x) {
  %ashr = ashr i8 %x, 7
  %xor = xor i8 %x, %ashr
  %sub = sub nsw i8 %xor, %ashr
  ret i8 %sub
}

define i8 @merge_8(i1 %c, i8 %x) {
  %sext = sext i1 %c to i8
  %add = add i8 %x, %sext
  %xor = xor i8 %sext, %add
  ret i8 %xor
}

define i8 @low_bit_1(i8 %x) {
  %neg = sub i8 0, %x
  %and = and i8 %x, %neg
  ret i8 %and
}

define i8 @low_bit_2(i8 %x) {
  %add = add i8 %x, -1
  %not = xor i8 %x, -1
  %and = and i8 %add, %not
  ret i8 %and
}

define i8 @low_bit_3(i8 %x) {
  %add = add i8 %x, -1
  %xor = xor i8 %x, %add
  ret i8 %xor
}

define i8 @low_bit_4(i8 %y) {
  %shl = shl i8 1, %y
  %add = add i8 %shl, -1
  %and = and i8 %add, %shl
  ret i8 %and
}

define i8 @low_bit_5(i8 %x) {
  %neg = sub i8 0, %x
  %or = or i8 %neg, %x
  ret i8 %or
}

define i16 @through_casts_1(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext nneg i8 %y to i16
  %and = and i16 %zext, %zext2
  ret i16 %and
}

define i16 @through_casts_2(i8 %x, i8 %y) {
  %sext = sext i8 %x to i16
  %sext2 = sext i8 %y to i16
  %or = or disjoint i16 %sext, %sext2
  ret i16 %or
}

define i16 @through_casts_3(i8 %x) {
  %zext = zext i8 %x to i16
  %xor = xor i16 %zext, 5
  ret i16 %xor
}

define i16 @through_casts_4(i8 %x) {
  %zext = zext i8 %x to i16
  %add = add i16 %zext, 300
  %and = and i16 %add, 255
  ret i16 %and
}

define i8 @through_casts_5(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, 7
  %cmp = icmp eq i8 %y, 0
  %zext = zext i1 %cmp to i8
  %or = or i8 %lshr, %zext
  ret i8 %or
}

define i8 @through_casts_6(i16 %h, i16 %k) {
  %trunc = trunc nuw i16 %h to i8
  %trunc2 = trunc nuw i16 %k to i8
  %and = and i8 %trunc, %trunc2
  ret i8 %and
}

define i8 @regrouped_1(i8 %x, i8 %y) {
  %or = or i8 %x, 3
  %shl = shl i8 %y, 2
  %or2 = or disjoint i8 %or, %shl
  ret i8 %or2
}

define i8 @regrouped_2(i8 %x, i8 %y, i8 %z) {
  %not = xor i8 %y, -1
  %and = and i8 %x, %not
  %or = or i8 %y, %z
  %and2 = and i8 %and, %or
  ret i8 %and2
}

define i8 @regrouped_3(i8 %x, i8 %y, i8 %z) {
  %xor = xor i8 %x, 5
  %not = xor i8 %z, -1
  %xor2 = xor i8 %y, %not
  %xor3 = xor i8 %xor, %xor2
  ret i8 %xor3
}

define i8 @regrouped_4(i8 %x, i8 %y) {
  %and = and i8 %x, 5
  %and2 = and i8 %x, 2
  %or = or disjoint i8 %and2, %y
  %or2 = or i8 %and, %or
  ret i8 %or2
}

define i8 @regrouped_5(i8 %x, i8 %y, i8 %z) {
  %and = and i8 %x, %y
  %and2 = and i8 %x, %z
  %xor = xor i8 %and, %and2
  ret i8 %xor
}

define i8 @regrouped_6(i8 %x, i8 %y) {
  %or = or disjoint i8 %x, 8
  %or2 = or i8 %y, 8
  %and = and i8 %or, %or2
  ret i8 %and
}

define i8 @regrouped_7(i8 %w, i8 %x, i8 %y, i8 %z) {
  %shl = shl nuw i8 %x, %z
  %shl2 = shl i8 %y, %z
  %xor = xor i8 %shl2, %w
  %xor2 = xor i8 %shl, %xor
  ret i8 %xor2
}

define i1 @regrouped_8(i1 %c, i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %or = or i1 %cmp, %c
  %not = xor i1 %or, true
  ret i1 %not
}

define i8 @regrouped_9(i8 %x) {
  %sub = sub nsw i8 9, %x
  %not = xor i8 %sub, -1
  ret i8 %not
}

define i8 @regrouped_10(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  %sext = sext i1 %cmp to i8
  %not = xor i8 %sext, -1
  ret i8 %not
}

define i8 @regrouped_11(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %add = add nuw i8 %not, %y
  %not2 = xor i8 %add, -1
  ret i8 %not2
}

define i8 @regrouped_12(i8 %x) {
  %ashr = ashr i8 %x, 7
  %xor = xor i8 %x, %ashr
  %and = and i8 %xor, 127
  ret i8 %and
}

define i16 @regrouped_13(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %shl = shl i16 %zext, 8
  %zext2 = zext i8 %y to i16
  %or = or i16 %shl, %zext2
  ret i16 %or
}

define i8 @regrouped_14(i8 %x, i8 %y) {
  %shl = shl i8 1, %x
  %lshr = lshr i8 %shl, %y
  %and = and i8 %lshr, 1
  ret i8 %and
}

define i8 @regrouped_15(i8 %x, i8 %y) {
  %lshr = lshr i8 %x, 7
  %cmp = icmp sgt i8 %y, -1
  %zext = zext i1 %cmp to i8
  %xor = xor i8 %lshr, %zext
  ret i8 %xor
}

define i8 @regrouped_16(i8 %x) {
  %mul = mul i8 %x, 2
  %and = and i8 %x, 1
  %or = or i8 %mul, %and
  ret i8 %or
}

declare i8 @llvm.smax.i8(i8, i8)
