; RUN: opt -passes=early-cse -S < %s
; RUN: opt -passes=gvn -S < %s
; RUN: opt -passes=newgvn -S < %s
; RUN: opt -passes=reassociate -S < %s
; Equal values with different flags: the one that stays may promise only what both did.

define i8 @flags_differ_1(i8 %x, i8 %y) {
  %add = add nsw i8 %x, %y
  call void @use.i8(i8 %add)
  %add2 = add i8 %y, %x
  ret i8 %add2
}

define i8 @flags_differ_2(i8 %x, i8 %y) {
  %or = or disjoint i8 %x, %y
  call void @use.i8(i8 %or)
  %or2 = or i8 %x, %y
  ret i8 %or2
}

define i8 @flags_differ_3(i8 %x, i8 %y) {
  %lshr = lshr exact i8 %x, %y
  call void @use.i8(i8 %lshr)
  %lshr2 = lshr i8 %x, %y
  ret i8 %lshr2
}

define i16 @flags_differ_4(i8 %x) {
  %zext = zext nneg i8 %x to i16
  call void @use.i16(i16 %zext)
  %zext2 = zext i8 %x to i16
  ret i16 %zext2
}

define i1 @flags_differ_5(i8 %x, i8 %y) {
  %cmp = icmp samesign ult i8 %x, %y
  call void @use.i1(i1 %cmp)
  %cmp2 = icmp ugt i8 %y, %x
  ret i1 %cmp2
}

define i8 @flags_differ_6(i16 %h) {
  %trunc = trunc nuw i16 %h to i8
  call void @use.i8(i8 %trunc)
  %trunc2 = trunc nsw i16 %h to i8
  ret i8 %trunc2
}

define half @flags_differ_7(half %r, half %s) {
  %fadd = fadd nnan half %r, %s
  call void @use.f16(half %fadd)
  %fadd2 = fadd half %s, %r
  ret half %fadd2
}

define ptr @flags_differ_8(i64 %n, ptr %p) {
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  call void @use.p0(ptr %gep)
  %gep2 = getelementptr i32, ptr %p, i64 %n
  ret ptr %gep2
}

define i8 @flags_differ_9(i8 %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 true)
  call void @use.i8(i8 %abs)
  %abs2 = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %abs2
}

define i8 @flags_differ_10(i8 %x, i8 %y) {
  %add = add nsw i8 %x, %y
  call void @use.i8(i8 %add)
  %sadd = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %val = extractvalue { i8, i1 } %sadd, 0
  ret i8 %val
}

define half @flags_differ_11(half %r, half %s) {
  %minnum = call nnan half @llvm.minnum.f16(half %r, half %s)
  call void @use.f16(half %minnum)
  %minnum2 = call half @llvm.minnum.f16(half %s, half %r)
  ret half %minnum2
}

define i8 @same_choice_1(i8 %x, i8 %y) {
  %cmp = icmp slt i8 %x, %y
  %sel = select i1 %cmp, i8 %x, i8 %y
  call void @use.i8(i8 %sel)
  %cmp2 = icmp sgt i8 %x, %y
  %sel2 = select i1 %cmp2, i8 %y, i8 %x
  ret i8 %sel2
}

define i8 @same_choice_2(i1 %c, i8 %x, i8 %y) {
  %sel = select i1 %c, i8 %x, i8 %y
  call void @use.i8(i8 %sel)
  %not = xor i1 %c, true
  %sel2 = select i1 %not, i8 %y, i8 %x
  ret i8 %sel2
}

define i8 @same_choice_3(i8 %w, i8 %x, i8 %y, i8 %z) {
  %cmp = icmp eq i8 %x, %y
  %sel = select i1 %cmp, i8 %z, i8 %w
  call void @use.i8(i8 %sel)
  %cmp2 = icmp ne i8 %x, %y
  %sel2 = select i1 %cmp2, i8 %w, i8 %z
  ret i8 %sel2
}

define half @same_choice_4(i1 %c, half %r, half %s) {
  %sel = select nnan i1 %c, half %r, half %s
  call void @use.f16(half %sel)
  %sel2 = select i1 %c, half %r, half %s
  ret half %sel2
}

define i8 @same_choice_5(i8 %x, i8 %y) {
  %cmp = icmp eq i8 %x, %y
  call void @llvm.assume(i1 %cmp)
  %sub = sub nsw i8 %x, %y
  ret i8 %sub
}

define half @same_choice_6(half %r) {
  %cmp = fcmp oeq half %r, 0.0
  call void @llvm.assume(i1 %cmp)
  %fneg = fneg half %r
  ret half %fneg
}

declare i8 @llvm.abs.i8(i8, i1)
declare void @llvm.assume(i1)
declare half @llvm.minnum.f16(half, half)
declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
declare void @use.f16(half)
declare void @use.i1(i1)
declare void @use.i16(i16)
declare void @use.i8(i8)
declare void @use.p0(ptr)
