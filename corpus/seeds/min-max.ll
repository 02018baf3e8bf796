; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Minima, maxima, absolute values and saturation, as selects and as intrinsics.

define i8 @from_select_1(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %sel = select i1 %cmp, i8 %x, i8 %y
  ret i8 %sel
}

define i8 @from_select_2(i8 %x) {
  %cmp = icmp ugt i8 %x, 9
  %sel = select i1 %cmp, i8 %x, i8 10
  ret i8 %sel
}

define i8 @from_select_3(i8 %x) {
  %cmp = icmp slt i8 %x, 0
  %neg = sub nsw i8 0, %x
  %sel = select i1 %cmp, i8 %neg, i8 %x
  ret i8 %sel
}

define i8 @from_select_4(i8 %x) {
  %cmp = icmp sgt i8 %x, -1
  %neg = sub i8 0, %x
  %sel = select i1 %cmp, i8 %neg, i8 %x
  ret i8 %sel
}

define i8 @from_select_5(i8 %x, i8 %y) {
  %cmp = icmp sgt i8 %x, %y
  %sub = sub nsw i8 %x, %y
  %sub2 = sub nsw i8 %y, %x
  %sel = select i1 %cmp, i8 %sub, i8 %sub2
  ret i8 %sel
}

define i16 @from_select_6(i8 %x) {
  %cmp = icmp slt i8 %x, 5
  %sext = sext i8 %x to i16
  %sel = select i1 %cmp, i16 %sext, i16 5
  ret i16 %sel
}

define i8 @from_select_7(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %x, %y
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %sel = select i1 %cmp, i8 %not, i8 %not2
  ret i8 %sel
}

define i8 @from_select_8(i8 %x) {
  %cmp = icmp sgt i8 %x, 5
  %add = add nsw i8 %x, 3
  %sel = select i1 %cmp, i8 %add, i8 8
  ret i8 %sel
}

define i8 @from_select_9(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %sel = select i1 %cmp, i8 1, i8 %x
  ret i8 %sel
}

define i8 @from_select_10(i8 %x) {
  %cmp = icmp slt i8 %x, -9
  %cmp2 = icmp slt i8 %x, 20
  %sel = select i1 %cmp2, i8 %x, i8 20
  %sel2 = select i1 %cmp, i8 -9, i8 %sel
  ret i8 %sel2
}

define i8 @from_select_11(i8 %x) {
  %add = add i8 %x, 16
  %cmp = icmp ult i8 %add, 48
  %cmp2 = icmp slt i8 %x, 0
  %sel = select i1 %cmp2, i8 -16, i8 31
  %sel2 = select i1 %cmp, i8 %x, i8 %sel
  ret i8 %sel2
}

define i8 @nested_1(i8 %x) {
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 20)
  %smax = call i8 @llvm.smax.i8(i8 %smin, i8 -9)
  ret i8 %smax
}

define i8 @nested_2(i8 %x) {
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 9)
  %umin2 = call i8 @llvm.umin.i8(i8 %umin, i8 5)
  ret i8 %umin2
}

define i8 @nested_3(i8 %x, i8 %y, i8 %z) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %smax2 = call i8 @llvm.smax.i8(i8 %x, i8 %z)
  %smax3 = call i8 @llvm.smax.i8(i8 %smax, i8 %smax2)
  ret i8 %smax3
}

define i8 @nested_4(i8 %x, i8 %y) {
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %umax = call i8 @llvm.umax.i8(i8 %umin, i8 %x)
  ret i8 %umax
}

define i8 @nested_5(i8 %x) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 4)
  %smin = call i8 @llvm.smin.i8(i8 %smax, i8 5)
  ret i8 %smin
}

define i8 @nested_6(i8 %x) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 0)
  %umin = call i8 @llvm.umin.i8(i8 %smax, i8 20)
  ret i8 %umin
}

define i8 @nested_7(i8 %x, i8 %y) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 5)
  %smax2 = call i8 @llvm.smax.i8(i8 %smax, i8 %y)
  ret i8 %smax2
}

define i8 @nested_8(i8 %x, i8 %y) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  %smin2 = call i8 @llvm.smin.i8(i8 %smax, i8 %smin)
  ret i8 %smin2
}

define i8 @of_operator_1(i8 %x) {
  %add = add nsw i8 %x, 3
  %smax = call i8 @llvm.smax.i8(i8 %add, i8 9)
  ret i8 %smax
}

define i8 @of_operator_2(i8 %x) {
  %add = add nuw i8 %x, 3
  %umin = call i8 @llvm.umin.i8(i8 %add, i8 9)
  ret i8 %umin
}

define i8 @of_operator_3(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %not2 = xor i8 %y, -1
  %smin = call i8 @llvm.smin.i8(i8 %not, i8 %not2)
  ret i8 %smin
}

define i8 @of_operator_4(i8 %x) {
  %neg = sub nsw i8 0, %x
  %smax = call i8 @llvm.smax.i8(i8 %neg, i8 %x)
  ret i8 %smax
}

define i16 @of_operator_5(i8 %x, i8 %y) {
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %umax = call i16 @llvm.umax.i16(i16 %zext, i16 %zext2)
  ret i16 %umax
}

define i16 @of_operator_6(i8 %x) {
  %sext = sext i8 %x to i16
  %smin = call i16 @llvm.smin.i16(i16 %sext, i16 7)
  ret i16 %smin
}

define i8 @of_operator_7(i8 %x, i8 %y, i8 %z) {
  %add = add nuw i8 %x, %z
  %add2 = add nuw i8 %y, %z
  %umax = call i8 @llvm.umax.i8(i8 %add, i8 %add2)
  ret i8 %umax
}

define i8 @of_operator_8(i8 %x, i8 %y, i8 %z) {
  %shl = shl nuw i8 %x, %y
  %shl2 = shl nuw i8 %x, %z
  %umin = call i8 @llvm.umin.i8(i8 %shl, i8 %shl2)
  ret i8 %umin
}

define i8 @of_operator_9(i8 %x) {
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 1)
  ret i8 %umin
}

define i8 @of_operator_10(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, 3
  %mul2 = mul nsw i8 %y, 3
  %smax = call i8 @llvm.smax.i8(i8 %mul, i8 %mul2)
  ret i8 %smax
}

define i8 @of_operator_11(i8 %x, i8 %y) {
  %and = and i8 %x, 8
  %and2 = and i8 %y, 8
  %umax = call i8 @llvm.umax.i8(i8 %and, i8 %and2)
  ret i8 %umax
}

define i8 @used_1(i8 %x, i8 %y) {
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %sub = sub i8 %umax, %y
  ret i8 %sub
}

define i8 @used_2(i8 %x, i8 %y) {
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %sub = sub i8 %x, %umin
  ret i8 %sub
}

define i8 @used_3(i8 %x, i8 %y) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  %sub = sub nsw i8 %smax, %smin
  ret i8 %sub
}

define i8 @used_4(i8 %x, i8 %y) {
  %add = add i8 %x, %y
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  %sub = sub i8 %add, %smin
  ret i8 %sub
}

define i8 @used_5(i8 %x, i8 %y) {
  %not = xor i8 %y, -1
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 %not)
  %add = add i8 %umin, %y
  ret i8 %add
}

define i1 @used_6(i8 %x, i8 %y) {
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  %cmp = icmp slt i8 %smin, %x
  ret i1 %cmp
}

define i1 @used_7(i8 %x) {
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 5)
  %cmp = icmp eq i8 %umax, 5
  ret i1 %cmp
}

define i1 @used_8(i8 %x) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 3)
  %cmp = icmp ult i8 %smax, 9
  ret i1 %cmp
}

define i8 @used_9(i8 %x) {
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 7)
  %add = add i8 %umax, -7
  ret i8 %add
}

define i8 @used_10(i8 %x) {
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 3)
  %and = and i8 %umax, -4
  ret i8 %and
}

define i8 @absolute_1(i8 %x) {
  %neg = sub nsw i8 0, %x
  %abs = call i8 @llvm.abs.i8(i8 %neg, i1 true)
  ret i8 %abs
}

define i8 @absolute_2(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %abs2 = call i8 @llvm.abs.i8(i8 %abs, i1 false)
  ret i8 %abs2
}

define i16 @absolute_3(i8 %x) {
  %sext = sext i8 %x to i16
  %abs = call i16 @llvm.abs.i16(i16 %sext, i1 false)
  ret i16 %abs
}

define i8 @absolute_4(i8 %x, i8 %y) {
  %abs = call i8 @llvm.abs.i8(i8 %y, i1 false)
  %mul = mul nsw i8 %x, %abs
  %abs2 = call i8 @llvm.abs.i8(i8 %mul, i1 true)
  ret i8 %abs2
}

define i8 @absolute_5(i1 %c, i8 %x) {
  %neg = sub i8 0, %x
  %sel = select i1 %c, i8 %neg, i8 %x
  %abs = call i8 @llvm.abs.i8(i8 %sel, i1 false)
  ret i8 %abs
}

define i1 @absolute_6(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %cmp = icmp ult i8 %abs, 9
  ret i1 %cmp
}

define i8 @absolute_7(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %and = and i8 %abs, 1
  ret i8 %and
}

define i8 @absolute_8(i8 %x) {
  %srem = srem i8 %x, 2
  %abs = call i8 @llvm.abs.i8(i8 %srem, i1 false)
  ret i8 %abs
}

define i8 @absolute_9(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %neg = sub i8 0, %abs
  ret i8 %neg
}

define i1 @absolute_10(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %cmp = icmp eq i8 %abs, %x
  ret i1 %cmp
}

define i8 @absolute_11(i8 %x, i8 %y) {
  %sub = sub nsw i8 %x, %y
  %abs = call i8 @llvm.abs.i8(i8 %sub, i1 false)
  ret i8 %abs
}

define i8 @to_saturating_1(i8 %x, i8 %y) {
  %cmp = icmp ugt i8 %x, %y
  %sub = sub i8 %x, %y
  %sel = select i1 %cmp, i8 %sub, i8 0
  ret i8 %sel
}

define i8 @to_saturating_2(i8 %x, i8 %y) {
  %add = add i8 %x, %y
  %cmp = icmp ult i8 %add, %x
  %sel = select i1 %cmp, i8 -1, i8 %add
  ret i8 %sel
}

define i8 @to_saturating_3(i8 %x) {
  %cmp = icmp ugt i8 %x, -11
  %add = add nuw i8 %x, 10
  %sel = select i1 %cmp, i8 -1, i8 %add
  ret i8 %sel
}

define i8 @to_saturating_4(i8 %x, i8 %y) {
  %not = xor i8 %x, -1
  %cmp = icmp ult i8 %not, %y
  %add = add i8 %x, %y
  %sel = select i1 %cmp, i8 -1, i8 %add
  ret i8 %sel
}

define i8 @to_saturating_5(i8 %x) {
  %cmp = icmp ugt i8 %x, 9
  %add = add i8 %x, -10
  %sel = select i1 %cmp, i8 %add, i8 0
  ret i8 %sel
}

define i8 @to_saturating_6(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %add = add i8 %x, -1
  %sel = select i1 %cmp, i8 0, i8 %add
  ret i8 %sel
}

define i8 @to_saturating_7(i8 %x, i8 %y) {
  %uadd = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 %y)
  %ov = extractvalue { i8, i1 } %uadd, 1
  %val = extractvalue { i8, i1 } %uadd, 0
  %sel = select i1 %ov, i8 -1, i8 %val
  ret i8 %sel
}

define i8 @to_saturating_8(i8 %x, i8 %y) {
  %sadd = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %ov = extractvalue { i8, i1 } %sadd, 1
  %cmp = icmp slt i8 %x, 0
  %sel = select i1 %cmp, i8 -128, i8 127
  %val = extractvalue { i8, i1 } %sadd, 0
  %sel2 = select i1 %ov, i8 %sel, i8 %val
  ret i8 %sel2
}

define i8 @to_saturating_9(i8 %x, i8 %y) {
  %sext = sext i8 %x to i16
  %sext2 = sext i8 %y to i16
  %add = add i16 %sext, %sext2
  %smin = call i16 @llvm.smin.i16(i16 %add, i16 127)
  %smax = call i16 @llvm.smax.i16(i16 %smin, i16 -128)
  %trunc = trunc i16 %smax to i8
  ret i8 %trunc
}

define i8 @saturating_1(i8 %x) {
  %uadd = call i8 @llvm.uadd.sat.i8(i8 %x, i8 9)
  %uadd2 = call i8 @llvm.uadd.sat.i8(i8 %uadd, i8 20)
  ret i8 %uadd2
}

define i8 @saturating_2(i8 %x) {
  %sadd = call i8 @llvm.sadd.sat.i8(i8 %x, i8 100)
  %sadd2 = call i8 @llvm.sadd.sat.i8(i8 %sadd, i8 50)
  ret i8 %sadd2
}

define i8 @saturating_3(i8 %x) {
  %ssub = call i8 @llvm.ssub.sat.i8(i8 %x, i8 5)
  ret i8 %ssub
}

define i8 @saturating_4(i8 %x) {
  %or = or i8 %x, 64
  %usub = call i8 @llvm.usub.sat.i8(i8 %or, i8 9)
  ret i8 %usub
}

define i1 @saturating_5(i8 %x, i8 %y) {
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  %cmp = icmp eq i8 %usub, 0
  ret i1 %cmp
}

define i1 @saturating_6(i8 %x) {
  %uadd = call i8 @llvm.uadd.sat.i8(i8 %x, i8 9)
  %cmp = icmp ult i8 %uadd, 30
  ret i1 %cmp
}

define i1 @saturating_7(i8 %x) {
  %sadd = call i8 @llvm.sadd.sat.i8(i8 %x, i8 -9)
  %cmp = icmp sgt i8 %sadd, 5
  ret i1 %cmp
}

define i1 @saturating_8(i8 %x) {
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 9)
  %cmp = icmp ugt i8 %usub, 3
  ret i1 %cmp
}

define i8 @saturating_9(i8 %x, i8 %y) {
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  %add = add i8 %usub, %y
  ret i8 %add
}

define i8 @saturating_10(i8 %x) {
  %sub = sub nuw i8 90, %x
  %usub = call i8 @llvm.usub.sat.i8(i8 %sub, i8 20)
  ret i8 %usub
}

define i8 @saturating_11(i8 %x) {
  %and = and i8 %x, 7
  %ushl = call i8 @llvm.ushl.sat.i8(i8 %and, i8 2)
  ret i8 %ushl
}

define i8 @saturating_12(i8 %x) {
  %sshl = call i8 @llvm.sshl.sat.i8(i8 %x, i8 1)
  ret i8 %sshl
}

define i8 @saturating_13(i8 %x, i8 %y) {
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  %sub = sub i8 %x, %usub
  ret i8 %sub
}

define i1 @overflow_1(i8 %x) {
  %uadd = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 9)
  %ov = extractvalue { i8, i1 } %uadd, 1
  ret i1 %ov
}

define i1 @overflow_2(i8 %x) {
  %ssub = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 5)
  %ov = extractvalue { i8, i1 } %ssub, 1
  ret i1 %ov
}

define i8 @overflow_3(i8 %x) {
  %smul = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 -1)
  %val = extractvalue { i8, i1 } %smul, 0
  ret i8 %val
}

define i1 @overflow_4(i8 %x) {
  %umul = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 4)
  %ov = extractvalue { i8, i1 } %umul, 1
  ret i1 %ov
}

define i1 @overflow_5(i8 %x) {
  %add = add nsw i8 %x, 9
  %sadd = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %add, i8 20)
  %ov = extractvalue { i8, i1 } %sadd, 1
  ret i1 %ov
}

define i1 @overflow_6(i8 %x, i8 %y) {
  %usub = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 %y)
  %ov = extractvalue { i8, i1 } %usub, 1
  ret i1 %ov
}

define i1 @overflow_7(i8 %x) {
  %smul = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 2)
  %ov = extractvalue { i8, i1 } %smul, 1
  ret i1 %ov
}

define i1 @overflow_8(i8 %x, i8 %y) {
  %and = and i8 %x, 15
  %and2 = and i8 %y, 15
  %uadd = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %and, i8 %and2)
  %val = extractvalue { i8, i1 } %uadd, 0
  call void @use.i8(i8 %val)
  %ov = extractvalue { i8, i1 } %uadd, 1
  ret i1 %ov
}

define i1 @overflow_9(i8 %x, i8 %y) {
  %uadd = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 %y)
  %val = extractvalue { i8, i1 } %uadd, 0
  %cmp = icmp ult i8 %val, %x
  ret i1 %cmp
}

define i1 @overflow_10(i8 %x) {
  %ssub = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 7)
  %val = extractvalue { i8, i1 } %ssub, 0
  call void @use.i8(i8 %val)
  %ov = extractvalue { i8, i1 } %ssub, 1
  ret i1 %ov
}

define i1 @overflow_11(i8 %x) {
  %umul = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %x)
  %ov = extractvalue { i8, i1 } %umul, 1
  ret i1 %ov
}

declare i16 @llvm.abs.i16(i16, i1)
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.sadd.sat.i8(i8, i8)
declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
declare i16 @llvm.smax.i16(i16, i16)
declare i8 @llvm.smax.i8(i8, i8)
declare i16 @llvm.smin.i16(i16, i16)
declare i8 @llvm.smin.i8(i8, i8)
declare { i8, i1 } @llvm.smul.with.overflow.i8(i8, i8)
declare i8 @llvm.sshl.sat.i8(i8, i8)
declare i8 @llvm.ssub.sat.i8(i8, i8)
declare { i8, i1 } @llvm.ssub.with.overflow.i8(i8, i8)
declare i8 @llvm.uadd.sat.i8(i8, i8)
declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)
declare i16 @llvm.umax.i16(i16, i16)
declare i8 @llvm.umax.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8)
declare i8 @llvm.ushl.sat.i8(i8, i8)
declare i8 @llvm.usub.sat.i8(i8, i8)
declare { i8, i1 } @llvm.usub.with.overflow.i8(i8, i8)
declare void @use.i8(i8)
