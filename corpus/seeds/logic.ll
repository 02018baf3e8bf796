; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Pairs of conditions. A select shields its second operand's poison, and a bitwise operator does not.

define i1 @range_1(i8 %x) {
  %cmp = icmp sgt i8 %x, 3
  %cmp2 = icmp slt i8 %x, 20
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @range_2(i8 %x) {
  %cmp = icmp eq i8 %x, 4
  %cmp2 = icmp eq i8 %x, 5
  %or = or i1 %cmp, %cmp2
  ret i1 %or
}

define i1 @range_3(i8 %x) {
  %cmp = icmp eq i8 %x, 4
  %cmp2 = icmp eq i8 %x, 12
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @range_4(i8 %x, i8 %y) {
  %cmp = icmp sge i8 %x, 0
  %and = and i8 %y, 127
  %cmp2 = icmp slt i8 %x, %and
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @range_5(i8 %x) {
  %add = add nsw i8 %x, 5
  %cmp = icmp ult i8 %add, 3
  %cmp2 = icmp ugt i8 %x, 100
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @range_6(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %cmp2 = icmp ult i8 %x, 9
  %and = and i1 %cmp, %cmp2
  ret i1 %and
}

define i1 @range_7(i8 %x) {
  %cmp = icmp sgt i8 %x, 4
  %cmp2 = icmp slt i8 %x, 9
  %xor = xor i1 %cmp, %cmp2
  ret i1 %xor
}

define i1 @range_8(i8 %x) {
  %cmp = icmp samesign ugt i8 %x, 3
  %cmp2 = icmp samesign ult i8 %x, 20
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @range_9(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %add = add nuw i8 %x, -1
  %cmp2 = icmp ugt i8 %add, %y
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @same_operands_1(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %cmp2 = icmp eq i8 %x, %y
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @same_operands_2(i8 %x, i8 %y) {
  %cmp = icmp ule i8 %x, %y
  %cmp2 = icmp ne i8 %y, %x
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @same_operands_3(i8 %x, i8 %y) {
  %cmp = icmp ugt i8 %x, %y
  %cmp2 = icmp ult i8 %x, %y
  %xor = xor i1 %cmp, %cmp2
  ret i1 %xor
}

define i1 @same_operands_4(i8 %x, i8 %y) {
  %cmp = icmp ne i8 %x, 127
  %cmp2 = icmp slt i8 %x, %y
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @same_operands_5(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %y, 0
  %cmp2 = icmp ule i8 %y, %x
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @same_operands_6(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 5
  %cmp2 = icmp ult i8 %y, %x
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @same_operands_7(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp ult i8 %x, %y
  %cmp2 = icmp ult i8 %x, %z
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @same_operands_8(i8 %x, i8 %y) {
  %sub = sub nuw i8 %x, %y
  %cmp = icmp ne i8 %sub, 0
  %cmp2 = icmp uge i8 %x, %y
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @two_values_1(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %cmp2 = icmp eq i8 %y, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @two_values_2(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, 0
  %cmp2 = icmp slt i8 %y, 0
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @two_values_3(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, -1
  %cmp2 = icmp eq i8 %y, -1
  %and = and i1 %cmp, %cmp2
  ret i1 %and
}

define i1 @two_values_4(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %x, 8
  %cmp2 = icmp ult i8 %y, 8
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @two_values_5(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, 0
  %cmp2 = icmp sgt i8 %y, -1
  %xor = xor i1 %cmp, %cmp2
  ret i1 %xor
}

define i1 @two_values_6(i16 %h, i16 %k) {
  %trunc = trunc i16 %h to i8
  %trunc2 = trunc i16 %k to i8
  %cmp = icmp eq i8 %trunc, %trunc2
  %lshr = lshr i16 %h, 8
  %trunc3 = trunc i16 %lshr to i8
  %lshr2 = lshr exact i16 %k, 8
  %trunc4 = trunc i16 %lshr2 to i8
  %cmp2 = icmp eq i8 %trunc3, %trunc4
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_1(i8 %x) {
  %and = and i8 %x, 1
  %cmp = icmp ne i8 %and, 0
  %and2 = and i8 %x, 4
  %cmp2 = icmp ne i8 %and2, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_2(i8 %x, i8 %y, i8 %z) {
  %shl = shl i8 1, %y
  %and = and i8 %x, %shl
  %cmp = icmp eq i8 %and, 0
  %shl2 = shl i8 1, %z
  %and2 = and i8 %x, %shl2
  %cmp2 = icmp eq i8 %and2, 0
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @bit_tests_3(i8 %x, i8 %y, i8 %z) {
  %and = and i8 %x, %y
  %cmp = icmp eq i8 %and, 0
  %and2 = and i8 %x, %z
  %cmp2 = icmp eq i8 %and2, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_4(i8 %x, i8 %y, i8 %z) {
  %and = and i8 %x, %y
  %cmp = icmp eq i8 %and, %y
  %and2 = and i8 %x, %z
  %cmp2 = icmp eq i8 %and2, %z
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_5(i8 %x) {
  %and = and i8 %x, 12
  %cmp = icmp eq i8 %and, 4
  %and2 = and i8 %x, 6
  %cmp2 = icmp eq i8 %and2, 6
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_6(i8 %x) {
  %cmp = icmp sgt i8 %x, -1
  %and = and i8 %x, 96
  %cmp2 = icmp eq i8 %and, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_7(i8 %x) {
  %and = and i8 %x, 15
  %cmp = icmp ne i8 %and, 0
  %and2 = and i8 %x, 7
  %cmp2 = icmp eq i8 %and2, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @bit_tests_8(i8 %x) {
  %trunc = trunc i8 %x to i1
  %and = and i8 %x, 2
  %cmp = icmp ne i8 %and, 0
  %sel = select i1 %trunc, i1 %cmp, i1 false
  ret i1 %sel
}

define i1 @bit_tests_9(i16 %h) {
  %trunc = trunc i16 %h to i8
  %cmp = icmp eq i8 %trunc, 3
  %and = and i16 %h, -256
  %cmp2 = icmp eq i16 %and, 512
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @power_of_two_1(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %cmp2 = icmp ult i8 %ctpop, 2
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @power_of_two_2(i8 %x) {
  %cmp = icmp eq i8 %x, 0
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %cmp2 = icmp eq i8 %ctpop, 1
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @power_of_two_3(i8 %x) {
  %cmp = icmp ne i8 %x, 0
  %add = add i8 %x, -1
  %and = and i8 %x, %add
  %cmp2 = icmp eq i8 %and, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @power_of_two_4(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %shl = shl i8 1, %y
  %cmp2 = icmp eq i8 %x, %shl
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @bits_1(i1 %c, i1 %d) {
  %not = xor i1 %c, true
  %sel = select i1 %c, i1 %d, i1 %not
  ret i1 %sel
}

define i1 @bits_2(i1 %c, i1 %d) {
  %not = xor i1 %c, true
  %not2 = xor i1 %d, true
  %sel = select i1 %not, i1 %not2, i1 false
  ret i1 %sel
}

define i1 @bits_3(i1 %c, i1 %d, i1 %e) {
  %sel = select i1 %c, i1 %d, i1 false
  %sel2 = select i1 %c, i1 %e, i1 false
  %sel3 = select i1 %sel, i1 true, i1 %sel2
  ret i1 %sel3
}

define i1 @bits_4(i1 %c, i1 %d, i1 %e) {
  %sel = select i1 %c, i1 true, i1 %d
  %not = xor i1 %c, true
  %sel2 = select i1 %not, i1 true, i1 %e
  %sel3 = select i1 %sel, i1 %sel2, i1 false
  ret i1 %sel3
}

define i1 @bits_5(i1 %c, i1 %d) {
  %sel = select i1 %c, i1 %d, i1 false
  %sel2 = select i1 %c, i1 true, i1 %sel
  ret i1 %sel2
}

define i1 @bits_6(i1 %c, i1 %d, i1 %e) {
  %xor = xor i1 %c, %d
  %sel = select i1 %xor, i1 %c, i1 %e
  ret i1 %sel
}

define i1 @bits_7(i1 %c, i1 %d) {
  %sel = select i1 %c, i1 %d, i1 false
  %sel2 = select i1 %sel, i1 %c, i1 false
  ret i1 %sel2
}

define i1 @bits_8(i1 %c, i1 %d, i1 %e) {
  %sel = select i1 %c, i1 %d, i1 false
  %not = xor i1 %c, true
  %sel2 = select i1 %not, i1 %e, i1 false
  %or = or i1 %sel, %sel2
  ret i1 %or
}

define i1 @bits_9(i1 %d, i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %sel = select i1 %cmp, i1 %d, i1 false
  %not = xor i1 %sel, true
  ret i1 %not
}

define i1 @bits_10(i1 %c, i1 %d, i1 %e) {
  %sel = select i1 %c, i1 %d, i1 %e
  %sel2 = select i1 %c, i1 %sel, i1 false
  ret i1 %sel2
}

define i1 @bits_11(i1 %c, i1 %d, i1 %e) {
  %sel = select i1 %c, i1 true, i1 %d
  %sel2 = select i1 %sel, i1 %c, i1 %e
  ret i1 %sel2
}

define i1 @bits_12(i1 %c, i1 %d) {
  %not = xor i1 %c, true
  %sel = select i1 %not, i1 true, i1 %d
  %and = and i1 %c, %sel
  ret i1 %and
}

define i1 @overflow_guard_1(i8 %x, i8 %y) {
  %cmp = icmp ne i8 %x, 0
  %umul = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
  %ov = extractvalue { i8, i1 } %umul, 1
  %sel = select i1 %cmp, i1 %ov, i1 false
  ret i1 %sel
}

define i1 @overflow_guard_2(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, 0
  %smul = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 %y)
  %ov = extractvalue { i8, i1 } %smul, 1
  %not = xor i1 %ov, true
  %sel = select i1 %cmp, i1 true, i1 %not
  ret i1 %sel
}

define i1 @overflow_guard_3(i8 %x, i8 %y) {
  %add = add i8 %x, %y
  %cmp = icmp ult i8 %add, %x
  %cmp2 = icmp ne i8 %add, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @overflow_guard_4(i8 %x) {
  %uadd = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 9)
  %ov = extractvalue { i8, i1 } %uadd, 1
  %val = extractvalue { i8, i1 } %uadd, 0
  %cmp = icmp ult i8 %val, 20
  %or = or i1 %ov, %cmp
  ret i1 %or
}

declare i8 @llvm.ctpop.i8(i8)
declare { i8, i1 } @llvm.smul.with.overflow.i8(i8, i8)
declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)
declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8)
