; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=bdce -S < %s
; RUN: opt -passes=aggressive-instcombine -S < %s
; Changes of width, and the flags that must go when only some bits are demanded.

define i32 @pairs_1(i16 %h) {
  %trunc = trunc nuw i16 %h to i8
  %zext = zext i8 %trunc to i32
  ret i32 %zext
}

define i32 @pairs_2(i16 %h) {
  %trunc = trunc nsw i16 %h to i8
  %sext = sext i8 %trunc to i32
  ret i32 %sext
}

define i8 @pairs_3(i16 %h) {
  %zext = zext i16 %h to i32
  %trunc = trunc nuw i32 %zext to i8
  ret i8 %trunc
}

define i8 @pairs_4(i32 %a) {
  %trunc = trunc nuw i32 %a to i16
  %trunc2 = trunc nsw i16 %trunc to i8
  ret i8 %trunc2
}

define i32 @pairs_5(i8 %x) {
  %zext = zext i8 %x to i16
  %sext = sext i16 %zext to i32
  ret i32 %sext
}

define i16 @pairs_6(i16 %h) {
  %trunc = trunc i16 %h to i8
  %zext = zext nneg i8 %trunc to i16
  ret i16 %zext
}

define i8 @pairs_7(i1 %c) {
  %sext = sext i1 %c to i16
  %trunc = trunc i16 %sext to i8
  ret i8 %trunc
}

define i16 @pairs_8(i8 %x) {
  %and = and i8 %x, 63
  %sext = sext i8 %and to i16
  ret i16 %sext
}

define i32 @pairs_9(i32 %a) {
  %trunc = trunc i32 %a to i8
  %and = and i8 %trunc, 15
  %zext = zext i8 %and to i32
  ret i32 %zext
}

define i8 @of_arithmetic_1(i16 %h) {
  %add = add nsw i16 %h, 300
  %trunc = trunc i16 %add to i8
  ret i8 %trunc
}

define i8 @of_arithmetic_2(i8 %x) {
  %sext = sext i8 %x to i16
  %lshr = lshr i16 %sext, 3
  %trunc = trunc nuw i16 %lshr to i8
  ret i8 %trunc
}

define i8 @of_arithmetic_3(i16 %h) {
  %shl = shl nuw i16 %h, 3
  %trunc = trunc i16 %shl to i8
  ret i8 %trunc
}

define i8 @of_arithmetic_4(i8 %x) {
  %sext = sext i8 %x to i16
  %ashr = ashr exact i16 %sext, 9
  %trunc = trunc i16 %ashr to i8
  ret i8 %trunc
}

define i1 @of_arithmetic_5(i16 %h) {
  %lshr = lshr i16 %h, 3
  %trunc = trunc i16 %lshr to i1
  ret i1 %trunc
}

define i1 @of_arithmetic_6(i8 %x, i8 %y) {
  %xor = xor i8 %x, %y
  %trunc = trunc nuw i8 %xor to i1
  ret i1 %trunc
}

define i1 @of_arithmetic_7(i8 %x) {
  %shl = shl i8 1, %x
  %trunc = trunc i8 %shl to i1
  ret i1 %trunc
}

define i16 @of_arithmetic_8(i16 %h) {
  %trunc = trunc i16 %h to i8
  %shl = shl i8 %trunc, 3
  %ashr = ashr i8 %shl, 3
  %sext = sext i8 %ashr to i16
  ret i16 %sext
}

define i16 @of_arithmetic_9(i16 %h) {
  %trunc = trunc i16 %h to i8
  %xor = xor i8 %trunc, 9
  %lshr = lshr i8 %xor, 2
  %zext = zext i8 %lshr to i16
  ret i16 %zext
}

define i8 @of_arithmetic_10(i1 %c, i16 %h, i8 %x) {
  %zext = zext i8 %x to i16
  %sel = select i1 %c, i16 %h, i16 %zext
  %trunc = trunc i16 %sel to i8
  ret i8 %trunc
}

define i8 @of_arithmetic_11(i16 %h) {
  %umin = call i16 @llvm.umin.i16(i16 %h, i16 255)
  %trunc = trunc i16 %umin to i8
  ret i8 %trunc
}

define i8 @of_arithmetic_12(i16 %k, i8 %x) {
  %sext = sext i8 %x to i16
  %sub = sub i16 %sext, %k
  %trunc = trunc nsw i16 %sub to i8
  ret i8 %trunc
}

define i16 @of_arithmetic_13(i16 %h) {
  %lshr = lshr i16 %h, 8
  %trunc = trunc i16 %lshr to i8
  %sext = sext i8 %trunc to i16
  ret i16 %sext
}

define i8 @of_comparison_1(i8 %x) {
  %cmp = icmp slt i8 %x, 0
  %zext = zext i1 %cmp to i8
  ret i8 %zext
}

define i8 @of_comparison_2(i8 %x) {
  %cmp = icmp sgt i8 %x, -1
  %sext = sext i1 %cmp to i8
  ret i8 %sext
}

define i16 @of_comparison_3(i8 %x) {
  %and = and i8 %x, 4
  %cmp = icmp ne i8 %and, 0
  %zext = zext i1 %cmp to i16
  ret i16 %zext
}

define i8 @of_comparison_4(i8 %x) {
  %and = and i8 %x, 4
  %cmp = icmp eq i8 %and, 0
  %sext = sext i1 %cmp to i8
  ret i8 %sext
}

define i8 @of_comparison_5(i8 %x, i8 %y) {
  %shl = shl i8 1, %y
  %and = and i8 %x, %shl
  %cmp = icmp eq i8 %and, 0
  %zext = zext i1 %cmp to i8
  ret i8 %zext
}

define i8 @of_comparison_6(i8 %x, i8 %y) {
  %and = and i8 %x, 1
  %and2 = and i8 %y, 1
  %cmp = icmp ne i8 %and, %and2
  %zext = zext i1 %cmp to i8
  ret i8 %zext
}

define i8 @demanded_1(i8 %x, i8 %y) {
  %or = or i8 %x, 64
  %add = add nsw i8 %or, %y
  %and = and i8 %add, 15
  ret i8 %and
}

define i8 @demanded_2(i8 %x, i8 %y) {
  %and = and i8 %x, -2
  %mul = mul nuw i8 %and, %y
  %lshr = lshr i8 %mul, 6
  ret i8 %lshr
}

define i8 @demanded_3(i8 %x) {
  %xor = xor i8 %x, 96
  %shl = shl nsw i8 %xor, 2
  %and = and i8 %shl, 60
  ret i8 %and
}

define i16 @demanded_4(i8 %x) {
  %sext = sext i8 %x to i16
  %and = and i16 %sext, 255
  ret i16 %and
}

define i8 @demanded_5(i8 %x) {
  %ashr = ashr exact i8 %x, 2
  %shl = shl i8 %ashr, 4
  ret i8 %shl
}

define i8 @demanded_6(i1 %c, i8 %x) {
  %or = or i8 %x, 16
  %sel = select i1 %c, i8 %or, i8 33
  %and = and i8 %sel, 15
  ret i8 %and
}

define i8 @demanded_7(i16 %h, i16 %k) {
  %shl = shl i16 %h, 8
  %or = or disjoint i16 %shl, %k
  %trunc = trunc i16 %or to i8
  ret i8 %trunc
}

define i8 @demanded_8(i8 %x) {
  %or = or i8 %x, 64
  %abs = call i8 @llvm.abs.i8(i8 %or, i1 true)
  %and = and i8 %abs, 1
  ret i8 %and
}

define i8 @demanded_9(i8 %x) {
  %srem = srem i8 %x, 8
  %and = and i8 %srem, 7
  ret i8 %and
}

define i8 @demanded_10(i8 %x, i8 %y) {
  %and = and i8 %y, -16
  %sub = sub nuw i8 %x, %and
  %or = or i8 %sub, -16
  ret i8 %or
}

define i16 @demanded_11(i8 %x) {
  %and = and i8 %x, 127
  %zext = zext nneg i8 %and to i16
  %and2 = and i16 %zext, 15
  ret i16 %and2
}

define i8 @demanded_12(i8 %x) {
  %ashr = ashr i8 %x, 3
  %and = and i8 %ashr, -128
  ret i8 %and
}

define i8 @demanded_13(i8 %x) {
  %or = or i8 %x, 1
  %udiv = udiv exact i8 %or, 4
  %and = and i8 %udiv, 3
  ret i8 %and
}

declare i8 @llvm.abs.i8(i8, i1)
declare i16 @llvm.umin.i16(i16, i16)
