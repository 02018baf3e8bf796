; RUN: opt -passes=correlated-propagation -S < %s
; RUN: opt -passes=sccp -S < %s
; RUN: opt -passes=constraint-elimination -S < %s
; RUN: opt -passes=instcombine -S < %s
; Facts from assumptions and from operators, which decide comparisons and earn flags.

define i8 @flags_earned_1(i8 %x) {
  %cmp = icmp ult i8 %x, 100
  call void @llvm.assume(i1 %cmp)
  %add = add i8 %x, 20
  ret i8 %add
}

define i8 @flags_earned_2(i8 %x) {
  %cmp = icmp sgt i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %sub = sub i8 %x, 1
  ret i8 %sub
}

define i8 @flags_earned_3(i8 %x) {
  %cmp = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %cmp)
  %mul = mul i8 %x, 7
  ret i8 %mul
}

define i8 @flags_earned_4(i8 %x) {
  %cmp = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %cmp)
  %shl = shl i8 %x, 3
  ret i8 %shl
}

define i16 @flags_earned_5(i8 %x) {
  %cmp = icmp sge i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %sext = sext i8 %x to i16
  ret i16 %sext
}

define i8 @flags_earned_6(i16 %h) {
  %cmp = icmp ult i16 %h, 200
  call void @llvm.assume(i1 %cmp)
  %trunc = trunc i16 %h to i8
  ret i8 %trunc
}

define i8 @flags_earned_7(i8 %x, i8 %y) {
  %and = and i8 %x, 15
  %lshr = lshr i8 %y, 4
  %add = add i8 %and, %lshr
  ret i8 %add
}

define half @flags_earned_8(i8 %x) {
  %cmp = icmp sge i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %uitofp = uitofp i8 %x to half
  ret half %uitofp
}

define i8 @signs_known_1(i8 %x) {
  %cmp = icmp sgt i8 %x, -1
  call void @llvm.assume(i1 %cmp)
  %sdiv = sdiv exact i8 %x, 6
  ret i8 %sdiv
}

define i8 @signs_known_2(i8 %x) {
  %cmp = icmp slt i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %srem = srem i8 %x, 5
  ret i8 %srem
}

define i8 @signs_known_3(i8 %x, i8 %y) {
  %cmp = icmp sge i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %ashr = ashr exact i8 %x, %y
  ret i8 %ashr
}

define i8 @signs_known_4(i8 %x) {
  %cmp = icmp sle i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %abs
}

define i8 @signs_known_5(i8 %x) {
  %cmp = icmp sgt i8 %x, -128
  call void @llvm.assume(i1 %cmp)
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %abs
}

define i1 @signs_known_6(i8 %x, i8 %y) {
  %and = and i8 %x, 63
  %lshr = lshr i8 %y, 1
  %cmp = icmp slt i8 %and, %lshr
  ret i1 %cmp
}

define i32 @signs_known_7(i8 %x, i8 %y) {
  %sext = sext i8 %x to i32
  %sext2 = sext i8 %y to i32
  %sdiv = sdiv i32 %sext, %sext2
  ret i32 %sdiv
}

define i16 @narrowed_1(i16 %h, i16 %k) {
  %and = and i16 %h, 255
  %and2 = and i16 %k, 127
  %udiv = udiv i16 %and, %and2
  ret i16 %udiv
}

define i8 @narrowed_2(i8 %x) {
  %cmp = icmp ult i8 %x, 20
  call void @llvm.assume(i1 %cmp)
  %urem = urem i8 %x, 10
  ret i8 %urem
}

define i8 @narrowed_3(i8 %x) {
  %cmp = icmp ult i8 %x, 12
  call void @llvm.assume(i1 %cmp)
  %udiv = udiv i8 %x, 7
  ret i8 %udiv
}

define i8 @narrowed_4(i8 %x) {
  %cmp = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %cmp)
  %and = and i8 %x, 31
  ret i8 %and
}

define i8 @narrowed_5(i8 %x) {
  %cmp = icmp ult i8 %x, 9
  call void @llvm.assume(i1 %cmp)
  %umin = call i8 @llvm.umin.i8(i8 %x, i8 9)
  ret i8 %umin
}

define i8 @narrowed_6(i8 %x) {
  %cmp = icmp ult i8 %x, 100
  call void @llvm.assume(i1 %cmp)
  %uadd = call i8 @llvm.uadd.sat.i8(i8 %x, i8 100)
  ret i8 %uadd
}

define i1 @narrowed_7(i8 %x) {
  %cmp = icmp slt i8 %x, 100
  call void @llvm.assume(i1 %cmp)
  %sadd = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 20)
  %ov = extractvalue { i8, i1 } %sadd, 1
  ret i1 %ov
}

define i8 @narrowed_8(i8 %x) {
  %cmp = icmp ult i8 %x, 5
  call void @llvm.assume(i1 %cmp)
  %ucmp = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 9)
  ret i8 %ucmp
}

define i8 @narrowed_9(i8 %x) {
  %cmp = icmp ult i8 %x, 10
  %urem = urem i8 %x, 10
  %sel = select i1 %cmp, i8 %urem, i8 0
  ret i8 %sel
}

define i8 @narrowed_10(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %x, 100
  %add = add i8 %x, 9
  %sel = select i1 %cmp, i8 %add, i8 %y
  ret i8 %sel
}

define i1 @chains_1(i8 %x, i8 %y, i8 %z) {
  %cmp = icmp ult i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %cmp2 = icmp ule i8 %y, %z
  call void @llvm.assume(i1 %cmp2)
  %cmp3 = icmp ult i8 %x, %z
  ret i1 %cmp3
}

define i1 @chains_2(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %add = add nsw i8 %x, 1
  %cmp2 = icmp sle i8 %add, %y
  ret i1 %cmp2
}

define i1 @chains_3(i8 %x, i8 %y) {
  %cmp = icmp uge i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %sub = sub nuw i8 %x, %y
  %cmp2 = icmp ule i8 %sub, %x
  ret i1 %cmp2
}

define i1 @chains_4(i8 %x, i8 %y) {
  %add = add nuw i8 %x, 4
  %cmp = icmp ult i8 %add, %y
  call void @llvm.assume(i1 %cmp)
  %add2 = add nuw i8 %x, 2
  %cmp2 = icmp ult i8 %add2, %y
  ret i1 %cmp2
}

define i1 @chains_5(i8 %x, i8 %y) {
  %cmp = icmp sge i8 %x, 0
  call void @llvm.assume(i1 %cmp)
  %cmp2 = icmp slt i8 %x, %y
  call void @llvm.assume(i1 %cmp2)
  %cmp3 = icmp ult i8 %x, %y
  ret i1 %cmp3
}

define i1 @chains_6(i8 %x, i8 %y) {
  %shl = shl nuw i8 %x, 2
  %cmp = icmp ule i8 %shl, %y
  call void @llvm.assume(i1 %cmp)
  %cmp2 = icmp ule i8 %x, %y
  ret i1 %cmp2
}

define i1 @chains_7(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, 3
  %cmp = icmp slt i8 %mul, %y
  call void @llvm.assume(i1 %cmp)
  %mul2 = mul nsw i8 %x, 2
  %cmp2 = icmp slt i8 %mul2, %y
  ret i1 %cmp2
}

define i1 @chains_8(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %zext = zext i8 %x to i16
  %zext2 = zext i8 %y to i16
  %cmp2 = icmp ult i16 %zext, %zext2
  ret i1 %cmp2
}

define i1 @chains_9(i8 %x, i8 %y) {
  %cmp = icmp sgt i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %ssub = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 %y)
  %ov = extractvalue { i8, i1 } %ssub, 1
  ret i1 %ov
}

define i8 @chains_10(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  ret i8 %smin
}

define i8 @chains_11(i8 %x, i8 %y) {
  %cmp = icmp uge i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %usub = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  ret i8 %usub
}

define i1 @chains_12(i8 %x, i8 %y) {
  %cmp = icmp ult i8 %x, %y
  %cmp2 = icmp ule i8 %x, %y
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @chains_13(i8 %x, i8 %y) {
  %cmp = icmp sgt i8 %x, %y
  %add = add nsw i8 %y, 1
  %cmp2 = icmp sge i8 %add, %x
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @chains_14(i8 %x, i8 %y) {
  %cmp = icmp samesign ult i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %cmp2 = icmp slt i8 %x, %y
  ret i1 %cmp2
}

define i1 @chains_15(i8 %x, i8 %y) {
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %cmp = icmp uge i8 %umax, %x
  ret i1 %cmp
}

define i1 @chains_16(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %cmp = icmp sge i8 %abs, %x
  ret i1 %cmp
}

define i1 @chains_17(i64 %n, i64 %o, ptr %p) {
  %cmp = icmp ult i64 %n, %o
  call void @llvm.assume(i1 %cmp)
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  %gep2 = getelementptr inbounds i32, ptr %p, i64 %o
  %cmp2 = icmp ult ptr %gep, %gep2
  ret i1 %cmp2
}

define i1 @chains_18(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %add = add nuw i8 %x, 1
  %cmp2 = icmp ne i8 %add, %y
  ret i1 %cmp2
}

define i1 @chains_19(i8 %x, i8 %y) {
  %urem = urem i8 %x, %y
  %cmp = icmp ule i8 %urem, %x
  ret i1 %cmp
}

declare i8 @llvm.abs.i8(i8, i1)
declare void @llvm.assume(i1)
declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
declare i8 @llvm.smin.i8(i8, i8)
declare { i8, i1 } @llvm.ssub.with.overflow.i8(i8, i8)
declare i8 @llvm.uadd.sat.i8(i8, i8)
declare i8 @llvm.ucmp.i8.i8(i8, i8)
declare i8 @llvm.umax.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
declare i8 @llvm.usub.sat.i8(i8, i8)
