; RUN: opt -passes=reassociate -S < %s
; RUN: opt -passes=nary-reassociate -S < %s
; RUN: opt -passes=slsr -S < %s
; RUN: opt -passes=separate-const-offset-from-gep -S < %s
; Sums, products and addresses that are rebuilt from parts that are already there.

define i8 @regrouped_1(i8 %x, i8 %y, i8 %z) {
  %add = add nsw i8 %x, %z
  call void @use.i8(i8 %add)
  %add2 = add nsw i8 %x, %y
  %add3 = add nsw i8 %add2, %z
  ret i8 %add3
}

define i8 @regrouped_2(i8 %x, i8 %y, i8 %z) {
  %mul = mul nuw i8 %x, %z
  call void @use.i8(i8 %mul)
  %mul2 = mul nuw i8 %x, %y
  %mul3 = mul nuw i8 %mul2, %z
  ret i8 %mul3
}

define i8 @regrouped_3(i8 %x, i8 %y, i8 %z) {
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 %z)
  call void @use.i8(i8 %smax)
  %smax2 = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %smax3 = call i8 @llvm.smax.i8(i8 %smax2, i8 %z)
  ret i8 %smax3
}

define i8 @regrouped_4(i8 %x, i8 %y) {
  %add = add nuw i8 %x, 3
  %add2 = add nuw i8 %add, %y
  %add3 = add nuw i8 %x, 5
  %add4 = add nuw i8 %add2, %add3
  ret i8 %add4
}

define i8 @regrouped_5(i8 %x, i8 %y, i8 %z) {
  %mul = mul nsw i8 %x, %y
  %mul2 = mul nsw i8 %x, %z
  %add = add nsw i8 %mul2, %x
  %add2 = add nsw i8 %mul, %add
  ret i8 %add2
}

define i8 @regrouped_6(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, %x
  %mul2 = mul nsw i8 %mul, %y
  %mul3 = mul nsw i8 %mul2, %mul
  ret i8 %mul3
}

define i8 @regrouped_7(i8 %x, i8 %y) {
  %or = or i8 %x, 3
  %xor = xor i8 %or, %y
  %and = and i8 %x, 5
  %xor2 = xor i8 %xor, %and
  ret i8 %xor2
}

define i8 @regrouped_8(i8 %x, i8 %y, i8 %z) {
  %shl = shl nsw i8 %y, 1
  %add = add nsw i8 %x, %shl
  %add2 = add nsw i8 %y, %z
  %sub = sub nsw i8 %add, %add2
  ret i8 %sub
}

define i8 @regrouped_9(i8 %x, i8 %y, i8 %z) {
  %and = and i8 %x, %y
  %not = xor i8 %x, -1
  %and2 = and i8 %not, %z
  %and3 = and i8 %and, %and2
  ret i8 %and3
}

define i8 @regrouped_10(i8 %x, i8 %y) {
  %or = or disjoint i8 %x, 1
  %add = add i8 %y, 3
  %add2 = add i8 %or, %add
  ret i8 %add2
}

define i8 @strides_1(i8 %x, i8 %y) {
  %mul = mul nsw i8 %x, %y
  call void @use.i8(i8 %mul)
  %add = add nsw i8 %x, 1
  %mul2 = mul nsw i8 %add, %y
  ret i8 %mul2
}

define i8 @strides_2(i8 %x, i8 %y) {
  %mul = mul nsw i8 %y, 2
  %add = add nsw i8 %x, %mul
  call void @use.i8(i8 %add)
  %mul2 = mul i8 %y, 3
  %add2 = add i8 %x, %mul2
  ret i8 %add2
}

define ptr @strides_3(i64 %n, ptr %p) {
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  call void @use.p0(ptr %gep)
  %shl = shl nsw i64 %n, 1
  %gep2 = getelementptr inbounds i32, ptr %p, i64 %shl
  ret ptr %gep2
}

define ptr @strides_4(i64 %n, i64 %o, ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 %n
  call void @use.p0(ptr %gep)
  %add = add nsw i64 %n, %o
  %gep2 = getelementptr inbounds i8, ptr %p, i64 %add
  ret ptr %gep2
}

define ptr @offsets_1(i64 %n, ptr %p) {
  %add = add nsw i64 %n, 5
  %gep = getelementptr inbounds i32, ptr %p, i64 %add
  ret ptr %gep
}

define ptr @offsets_2(i32 %a, i32 %b, ptr %p) {
  %add = add nsw i32 %a, 1
  %sext = sext i32 %add to i64
  %sub = sub nsw i32 %b, 2
  %sext2 = sext i32 %sub to i64
  %gep = getelementptr inbounds [4 x i16], ptr %p, i64 %sext, i64 %sext2
  ret ptr %gep
}

define ptr @offsets_3(ptr %p, i8 %x) {
  %add = add nuw i8 %x, 3
  %zext = zext i8 %add to i64
  %gep = getelementptr i8, ptr %p, i64 %zext
  ret ptr %gep
}

define ptr @offsets_4(ptr %p, i8 %x) {
  %or = or disjoint i8 %x, 1
  %sext = sext i8 %or to i64
  %gep = getelementptr inbounds i16, ptr %p, i64 %sext
  ret ptr %gep
}

define ptr @offsets_5(i16 %h, ptr %p) {
  %add = add i16 %h, 3
  %trunc = trunc i16 %add to i8
  %sext = sext i8 %trunc to i64
  %gep = getelementptr i16, ptr %p, i64 %sext
  ret ptr %gep
}

define i32 @offsets_6(i8 %x, i8 %y) {
  %add = add nsw i8 %x, %y
  %sext = sext i8 %add to i32
  call void @use.i32(i32 %sext)
  %sext2 = sext i8 %x to i32
  %sext3 = sext i8 %y to i32
  %add2 = add i32 %sext2, %sext3
  ret i32 %add2
}

define ptr @offsets_7(i64 %n, i64 %o, ptr %p) {
  %gep = getelementptr inbounds i16, ptr %p, i64 %n
  call void @use.p0(ptr %gep)
  %add = add i64 %n, %o
  %gep2 = getelementptr inbounds i16, ptr %p, i64 %add
  ret ptr %gep2
}

declare i8 @llvm.smax.i8(i8, i8)
declare void @use.i32(i32)
declare void @use.i8(i8)
declare void @use.p0(ptr)
