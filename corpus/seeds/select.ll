; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Selects, whose unchosen arm may be poison and whose condition tells something about the arms.

define i8 @constants_1(i1 %c) {
  %sel = select i1 %c, i8 1, i8 0
  ret i8 %sel
}

define i8 @constants_2(i1 %c) {
  %sel = select i1 %c, i8 5, i8 4
  ret i8 %sel
}

define i8 @constants_3(i8 %x) {
  %cmp = icmp slt i8 %x, 0
  %sel = select i1 %cmp, i8 -1, i8 0
  ret i8 %sel
}

define i8 @constants_4(i8 %x) {
  %cmp = icmp sgt i8 %x, -1
  %sel = select i1 %cmp, i8 3, i8 9
  ret i8 %sel
}

define i8 @constants_5(i8 %x) {
  %and = and i8 %x, 4
  %cmp = icmp eq i8 %and, 0
  %sel = select i1 %cmp, i8 0, i8 16
  ret i8 %sel
}

define i8 @constants_6(i8 %x) {
  %and = and i8 %x, 2
  %cmp = icmp ne i8 %and, 0
  %sel = select i1 %cmp, i8 13, i8 5
  ret i8 %sel
}

define i8 @constants_7(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 undef
  ret i8 %sel
}

define i8 @constants_8(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %cmp2 = icmp ne i8 %x, %y
  %zext = zext i1 %cmp2 to i8
  %sel = select i1 %cmp, i8 -1, i8 %zext
  ret i8 %sel
}

define i8 @constants_9(i8 %x, i8 %y) {
  %cmp = icmp ugt i8 %x, %y
  %cmp2 = icmp ult i8 %x, %y
  %sext = sext i1 %cmp2 to i8
  %sel = select i1 %cmp, i8 1, i8 %sext
  ret i8 %sel
}

define i8 @equal_1(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %add = add nsw i8 %x, %y
  %sel = select i1 %cmp, i8 %y, i8 %add
  ret i8 %sel
}

define i8 @equal_2(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  %sel = select i1 %cmp, i8 %x, i8 %y
  ret i8 %sel
}

define i8 @equal_3(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %mul = mul nsw i8 %x, %y
  %sel = select i1 %cmp, i8 0, i8 %mul
  ret i8 %sel
}

define i8 @equal_4(i8 %x) {
  %cmp = icmp eq i8 %x, 7
  %add = add nuw i8 %x, 1
  %sel = select i1 %cmp, i8 8, i8 %add
  ret i8 %sel
}

define i8 @equal_5(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp eq i8 %x, 1
  %mul = mul i8 %x, %y
  %sel = select i1 %cmp, i8 %mul, i8 %z
  ret i8 %sel
}

define i8 @equal_6(i8 %x, i8 %y) {
  %cmp = icmp ne i8 %x, %y
  %xor = xor i8 %x, %y
  %sel = select i1 %cmp, i8 %xor, i8 0
  ret i8 %sel
}

define i8 @equal_7(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %or = or disjoint i8 %x, %y
  %sel = select i1 %cmp, i8 %y, i8 %or
  ret i8 %sel
}

define i8 @equal_8(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %and = and i8 %x, %y
  %sel = select i1 %cmp, i8 0, i8 %and
  ret i8 %sel
}

define i8 @equal_9(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  %and = and i8 %x, %y
  %or = or i8 %x, %y
  %sel = select i1 %cmp, i8 %and, i8 %or
  ret i8 %sel
}

define i8 @equal_10(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %y, 0
  %shl = shl nuw i8 %x, %y
  %sel = select i1 %cmp, i8 %x, i8 %shl
  ret i8 %sel
}

define i8 @equal_11(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, -1
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %sel = select i1 %cmp, i8 %y, i8 %umin
  ret i8 %sel
}

define i8 @equal_12(i8 %x, i8 %y) {
  %and = and i8 %x, %y
  %cmp = icmp eq i8 %and, 0
  %xor = xor i8 %x, %y
  %or = or i8 %x, %y
  %sel = select i1 %cmp, i8 %xor, i8 %or
  ret i8 %sel
}

define i8 @equal_13(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %sel = select i1 %cmp, i8 0, i8 %abs
  ret i8 %sel
}

define i8 @equal_14(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp eq i8 %z, 0
  %fshl = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 %z)
  %sel = select i1 %cmp, i8 %x, i8 %fshl
  ret i8 %sel
}

define i8 @bit_test_1(i8 %x, i8 %y) {
  %and = and i8 %x, 4
  %cmp = icmp eq i8 %and, 0
  %or = or i8 %y, 16
  %sel = select i1 %cmp, i8 %y, i8 %or
  ret i8 %sel
}

define i8 @bit_test_2(i8 %x) {
  %and = and i8 %x, 4
  %cmp = icmp eq i8 %and, 0
  %or = or disjoint i8 %x, 4
  %sel = select i1 %cmp, i8 %or, i8 %x
  ret i8 %sel
}

define i8 @bit_test_3(i8 %x) {
  %and = and i8 %x, 8
  %cmp = icmp eq i8 %and, 0
  %xor = xor i8 %x, 8
  %sel = select i1 %cmp, i8 %x, i8 %xor
  ret i8 %sel
}

define i8 @bit_test_4(i8 %x) {
  %cmp = icmp slt i8 %x, 0
  %and = and i8 %x, 127
  %sel = select i1 %cmp, i8 %and, i8 %x
  ret i8 %sel
}

define i8 @bit_test_5(i8 %x, i8 %y) {
  %and = and i8 %x, 1
  %cmp = icmp eq i8 %and, 0
  %add = add nsw i8 %y, 2
  %sel = select i1 %cmp, i8 %y, i8 %add
  ret i8 %sel
}

define i8 @bit_test_6(i8 %x, i8 %y) {
  %trunc = trunc i8 %x to i1
  %or = or i8 %y, 1
  %sel = select i1 %trunc, i8 %or, i8 %y
  ret i8 %sel
}

define i8 @bit_test_7(i8 %x) {
  %and = and i8 %x, 15
  %cmp = icmp eq i8 %and, 0
  %add = add i8 %x, 16
  %and2 = and i8 %add, -16
  %sel = select i1 %cmp, i8 %x, i8 %and2
  ret i8 %sel
}

define i8 @bit_test_8(i8 %x, i8 %y) {
  %cmp = icmp sgt i8 %x, -1
  %lshr = lshr exact i8 %x, %y
  %ashr = ashr i8 %x, %y
  %sel = select i1 %cmp, i8 %lshr, i8 %ashr
  ret i8 %sel
}

define i8 @bit_test_9(i8 %x, i8 %y, i8 %z) {
  %and = and i8 %x, %y
  %cmp = icmp eq i8 %and, 0
  %lshr = lshr i8 %x, %z
  %and2 = and i8 %lshr, 1
  %sel = select i1 %cmp, i8 %and2, i8 1
  ret i8 %sel
}

define i8 @bit_test_10(i8 %x) {
  %and = and i8 %x, 63
  %cmp = icmp eq i8 %and, 0
  %shl = shl nsw i8 %x, 2
  %sel = select i1 %cmp, i8 0, i8 %shl
  ret i8 %sel
}

define i8 @bit_test_11(i8 %x) {
  %srem = srem i8 %x, 8
  %cmp = icmp slt i8 %srem, 0
  %add = add i8 %srem, 8
  %sel = select i1 %cmp, i8 %add, i8 %srem
  ret i8 %sel
}

define i8 @into_operator_1(i1 %c, i8 %x, i8 %y) {
  %add = add nsw i8 %x, %y
  %sel = select i1 %c, i8 %add, i8 %x
  ret i8 %sel
}

define i8 @into_operator_2(i1 %c, i8 %x, i8 %y) {
  %shl = shl nuw i8 %x, %y
  %sel = select i1 %c, i8 %x, i8 %shl
  ret i8 %sel
}

define i8 @into_operator_3(i1 %c, i8 %x, i8 %y, i8 %z) {
  %sub = sub nsw i8 %x, %y
  %sub2 = sub nuw i8 %x, %z
  %sel = select i1 %c, i8 %sub, i8 %sub2
  ret i8 %sel
}

define i8 @into_operator_4(i1 %c, i8 %x, i8 %y, i8 %z) {
  %add = add nsw i8 %x, %y
  %sub = sub nsw i8 %x, %z
  %sel = select i1 %c, i8 %add, i8 %sub
  ret i8 %sel
}

define i8 @into_operator_5(i1 %c, i8 %x, i8 %y, i8 %z) {
  %udiv = udiv exact i8 %x, %y
  %udiv2 = udiv i8 %x, %z
  %sel = select i1 %c, i8 %udiv, i8 %udiv2
  ret i8 %sel
}

define i16 @into_operator_6(i1 %c, i8 %x, i8 %y) {
  %zext = zext nneg i8 %x to i16
  %zext2 = zext i8 %y to i16
  %sel = select i1 %c, i16 %zext, i16 %zext2
  ret i16 %sel
}

define i16 @into_operator_7(i1 %c, i8 %x) {
  %sext = sext i8 %x to i16
  %sel = select i1 %c, i16 %sext, i16 7
  ret i16 %sel
}

define i8 @into_operator_8(i1 %c, i8 %x, i8 %y, i8 %z) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %smax2 = call i8 @llvm.smax.i8(i8 %x, i8 %z)
  %sel = select i1 %c, i8 %smax, i8 %smax2
  ret i8 %sel
}

define i1 @into_operator_9(i1 %c, i8 %x, i8 %y, i8 %z) {
  %cmp = icmp slt i8 %x, %y
  %cmp2 = icmp slt i8 %x, %z
  %sel = select i1 %c, i1 %cmp, i1 %cmp2
  ret i1 %sel
}

define i8 @into_operator_10(i1 %c, i8 %x, i8 %y) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %abs2 = call i8 @llvm.abs.i8(i8 %y, i1 false)
  %sel = select i1 %c, i8 %abs, i8 %abs2
  ret i8 %sel
}

define i8 @out_of_operator_1(i1 %c) {
  %sel = select i1 %c, i8 3, i8 9
  %add = add nsw i8 %sel, 4
  ret i8 %add
}

define i8 @out_of_operator_2(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 5
  %udiv = udiv i8 60, %sel
  ret i8 %udiv
}

define i8 @out_of_operator_3(i1 %c, i8 %x, i8 %y) {
  %sel = select i1 %c, i8 %x, i8 0
  %sel2 = select i1 %c, i8 1, i8 %y
  %mul = mul nsw i8 %sel, %sel2
  ret i8 %mul
}

define i8 @out_of_operator_4(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 -1
  %sext = sext i1 %c to i8
  %and = and i8 %sel, %sext
  ret i8 %and
}

define i8 @out_of_operator_5(i1 %c, i8 %x, i8 %y) {
  %sel = select i1 %c, i8 %x, i8 %y
  %sub = sub i8 %sel, %x
  ret i8 %sub
}

define i16 @out_of_operator_6(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 3
  %zext = zext i8 %sel to i16
  ret i16 %zext
}

define i8 @out_of_operator_7(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 3
  %umax = call i8 @llvm.umax.i8(i8 %sel, i8 7)
  ret i8 %umax
}

define i8 @out_of_operator_8(i1 %c, i8 %x) {
  %neg = sub i8 0, %x
  %sel = select i1 %c, i8 %neg, i8 0
  %add = add i8 %sel, %x
  ret i8 %add
}

define i8 @out_of_operator_9(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 1
  %ctlz = call i8 @llvm.ctlz.i8(i8 %sel, i1 true)
  ret i8 %ctlz
}

define i8 @nested_1(i1 %c, i8 %x, i8 %y, i8 %z) {
  %sel = select i1 %c, i8 %x, i8 %y
  %sel2 = select i1 %c, i8 %sel, i8 %z
  ret i8 %sel2
}

define i8 @nested_2(i1 %c, i1 %d, i8 %x, i8 %y) {
  %sel = select i1 %d, i8 %x, i8 %y
  %sel2 = select i1 %c, i8 %sel, i8 %y
  ret i8 %sel2
}

define i8 @nested_3(i1 %c, i1 %d, i8 %x, i8 %y) {
  %sel = select i1 %d, i8 %x, i8 %y
  %sel2 = select i1 %c, i8 %x, i8 %sel
  ret i8 %sel2
}

define i8 @nested_4(i8 %w, i8 %x, i8 %y, i8 %z) {
  %cmp = icmp slt i8 %x, 5
  %cmp2 = icmp slt i8 %x, 9
  %sel = select i1 %cmp2, i8 %y, i8 %z
  %sel2 = select i1 %cmp, i8 %sel, i8 %w
  ret i8 %sel2
}

define i8 @nested_5(i1 %c, i1 %d, i8 %x, i8 %y) {
  %sel = select i1 %d, i8 %x, i8 %y
  %sel2 = select i1 %d, i8 %y, i8 %x
  %sel3 = select i1 %c, i8 %sel, i8 %sel2
  ret i8 %sel3
}

define i8 @nested_6(i1 %c, i1 %d, i8 %x, i8 %y, i8 %z) {
  %and = and i1 %c, %d
  %sel = select i1 %c, i8 %y, i8 %z
  %sel2 = select i1 %and, i8 %x, i8 %sel
  ret i8 %sel2
}

define i8 @nested_7(i1 %c, i8 %x, i8 %y) {
  %not = xor i1 %c, true
  %sel = select i1 %not, i8 %x, i8 %y
  ret i8 %sel
}

define i8 @nested_8(i1 %c, i8 %x, i8 %y, i8 %z) {
  %sel = select i1 %c, i8 %x, i8 %y
  %add = add i8 %sel, 1
  %sel2 = select i1 %c, i8 %add, i8 %z
  ret i8 %sel2
}

define i8 @frozen_1(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  %freeze = freeze i1 %cmp
  %sel = select i1 %freeze, i8 %x, i8 %y
  ret i8 %sel
}

define i8 @frozen_2(i8 %x) {
  %add = add nsw i8 %x, 1
  %freeze = freeze i8 %add
  ret i8 %freeze
}

define i8 @frozen_3(i1 %c, i8 %x) {
  %sel = select i1 %c, i8 %x, i8 poison
  %freeze = freeze i8 %sel
  ret i8 %freeze
}

define i8 @frozen_4(i8 %x) {
  %freeze = freeze i8 %x
  %and = and i8 %freeze, %freeze
  ret i8 %and
}

define i1 @frozen_5(i8 %x) {
  %cmp = icmp samesign ult i8 %x, 5
  %freeze = freeze i1 %cmp
  ret i1 %freeze
}

define i8 @frozen_6(i8 %x) {
  %freeze = freeze i8 %x
  call void @use.i8(i8 %freeze)
  %add = add i8 %x, 1
  ret i8 %add
}

define i16 @frozen_7(i8 %x) {
  %zext = zext nneg i8 %x to i16
  %freeze = freeze i16 %zext
  ret i16 %freeze
}

define i8 @frozen_8(i8 %x) {
  %freeze = freeze i8 undef
  %or = or i8 %freeze, %x
  ret i8 %or
}

define i8 @implied_1(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %x, 4
  %and = and i8 %x, 3
  %sel = select i1 %cmp, i8 %and, i8 %y
  ret i8 %sel
}

define i8 @implied_2(i8 %x, i8 %y) {
  %cmp = icmp sgt i8 %x, 0
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %sel = select i1 %cmp, i8 %abs, i8 %y
  ret i8 %sel
}

define i8 @implied_3(i8 %x, i8 %y, i8 %z) {
  %or = or i8 %x, %y
  %cmp = icmp eq i8 %or, 0
  %sel = select i1 %cmp, i8 %x, i8 %z
  ret i8 %sel
}

define i8 @implied_4(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp ult i8 %x, %y
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  %sel = select i1 %cmp, i8 %usub, i8 %z
  ret i8 %sel
}

define i8 @implied_5(i8 %x) {
  %cmp = icmp slt i8 %x, 0
  %lshr = lshr i8 %x, 7
  %sel = select i1 %cmp, i8 %lshr, i8 0
  ret i8 %sel
}

define i8 @implied_6(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 1)
  %sel = select i1 %cmp, i8 %umax, i8 1
  ret i8 %sel
}

define i8 @implied_7(i8 %x) {
  %cmp = icmp ugt i8 %x, 7
  %shl = shl nuw i8 1, %x
  %sel = select i1 %cmp, i8 0, i8 %shl
  ret i8 %sel
}

define i8 @implied_8(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %y, 8
  %lshr = lshr i8 %x, %y
  %sel = select i1 %cmp, i8 %lshr, i8 0
  ret i8 %sel
}

define i8 @implied_9(i8 %x, i8 %y) {
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %cmp = icmp eq i8 %ctpop, 1
  %add = add i8 %x, -1
  %and = and i8 %x, %add
  %sel = select i1 %cmp, i8 %and, i8 %y
  ret i8 %sel
}

define i8 @implied_10(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp eq i8 %x, %y
  %sub = sub nuw i8 %x, %z
  %sub2 = sub nsw i8 %y, %z
  %sel = select i1 %cmp, i8 %sub, i8 %sub2
  ret i8 %sel
}

define i8 @implied_11(i8 %x) {
  %cmp = icmp eq i8 %x, -128
  %neg = sub nsw i8 0, %x
  %sel = select i1 %cmp, i8 -128, i8 %neg
  ret i8 %sel
}

define i8 @implied_12(i8 %x) {
  %cmp = icmp eq i8 %x, 127
  %add = add nsw i8 %x, 1
  %sel = select i1 %cmp, i8 -128, i8 %add
  ret i8 %sel
}

define i8 @implied_13(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %trunc = trunc i8 %x to i4
  %zext = zext nneg i4 %trunc to i8
  %sel = select i1 %cmp, i8 0, i8 %zext
  ret i8 %sel
}

define i1 @implied_14(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %not = xor i8 %x, -1
  %trunc = trunc nuw i8 %not to i1
  %sel = select i1 %cmp, i1 true, i1 %trunc
  ret i1 %sel
}

define i8 @implied_15(i8 %x) {
  %cmp = icmp slt i8 %x, 1
  %add = add nsw i8 %x, -1
  %sel = select i1 %cmp, i8 0, i8 %add
  ret i8 %sel
}

define ptr @implied_16(ptr %p, ptr %q) {
  %cmp = icmp eq ptr %p, %q
  %sel = select i1 %cmp, ptr %p, ptr %q
  ret ptr %sel
}

define i8 @implied_17(i1 %c, i8 %x) {
  %zext = zext i1 %c to i8
  %sel = select i1 %c, i8 %zext, i8 %x
  ret i8 %sel
}

define i8 @implied_18(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp ugt i8 %x, %y
  %cmp2 = icmp ne i8 %x, %y
  %zext = zext i1 %cmp2 to i8
  %sel = select i1 %cmp, i8 %zext, i8 %z
  ret i8 %sel
}

declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.ctpop.i8(i8)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.smax.i8(i8, i8)
declare i8 @llvm.umax.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
declare i8 @llvm.usub.sat.i8(i8, i8)
declare void @use.i8(i8)
