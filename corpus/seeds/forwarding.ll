; RUN: opt -passes=gvn -S < %s
; RUN: opt -passes=newgvn -S < %s
; RUN: opt -passes='early-cse<memssa>' -S < %s
; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=aggressive-instcombine -S < %s
; RUN: opt -passes=dse -S < %s
; Loads that take their value from an earlier access of another type, size or promise.

@table = constant [4 x i16] [i16 1, i16 2, i16 -3, i16 2], align 2

define i8 @part_of_store(ptr %p, i32 %x) {
  store i32 %x, ptr %p, align 4
  %g = getelementptr inbounds i8, ptr %p, i64 1
  %r = load i8, ptr %g, align 1
  ret i8 %r
}

define half @other_type(ptr %p, <2 x i8> %x) {
  store <2 x i8> %x, ptr %p, align 2
  %r = load half, ptr %p, align 2
  ret half %r
}

define i8 @promises_differ(ptr %p) {
  %a = load i8, ptr %p, align 1, !range !0
  %b = load i8, ptr %p, align 1, !noundef !1
  call void @use(i8 %b)
  ret i8 %a
}

define ptr @pointer_promises_differ(ptr %p) {
  %a = load ptr, ptr %p, align 8, !nonnull !1
  %b = load ptr, ptr %p, align 8, !align !2
  call void @keep(ptr %b)
  ret ptr %a
}

define i16 @from_fill(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 8, i1 false)
  %g = getelementptr i8, ptr %p, i64 3
  %r = load i16, ptr %g, align 1
  ret i16 %r
}

define i16 @from_copy_of_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 8, i1 false)
  %g = getelementptr i8, ptr %p, i64 3
  %r = load i16, ptr %g, align 1
  ret i16 %r
}

define i1 @compare_table(i64 %n) {
  %g = getelementptr inbounds [4 x i16], ptr @table, i64 0, i64 %n
  %a = load i16, ptr %g, align 2
  %r = icmp eq i16 %a, 2
  ret i1 %r
}

define i8 @past_other_index(ptr %p, i8 %n) {
  %m = add nsw i8 %n, 1
  %a = getelementptr inbounds i16, ptr %p, i8 %n
  %b = getelementptr inbounds i16, ptr %p, i8 %m
  store i8 1, ptr %a, align 1
  store i16 2, ptr %b, align 1
  %r = load i8, ptr %a, align 1
  ret i8 %r
}

define i8 @past_scaled_index(ptr %p, i8 %n) {
  %m = mul nsw i8 %n, 6
  %w = sext i8 %m to i64
  %a = getelementptr i8, ptr %p, i64 %w
  %b = getelementptr i8, ptr %p, i64 3
  store i8 1, ptr %b, align 1
  store i8 2, ptr %a, align 1
  %r = load i8, ptr %b, align 1
  ret i8 %r
}

define i8 @load_of_select(ptr dereferenceable(2) %p, ptr dereferenceable(2) %q, i1 %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %r = load i8, ptr %s, align 1, !range !0, !noundef !1
  ret i8 %r
}

define i8 @least_of_two(ptr %p, ptr %q) {
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %q, align 1
  %c = icmp slt i8 %a, %b
  %s = select i1 %c, ptr %p, ptr %q
  %r = load i8, ptr %s, align 1
  ret i8 %r
}

define i16 @neighbours_joined(ptr %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %g, align 1
  store i8 0, ptr %q, align 1
  %wa = zext i8 %a to i16
  %wb = zext i8 %b to i16
  %high = shl i16 %wb, 8
  %r = or i16 %high, %wa
  ret i16 %r
}

define void @neighbours_split(ptr %p, i16 %x) {
  %low = trunc i16 %x to i8
  store i8 %low, ptr %p, align 1
  %s = lshr i16 %x, 8
  %high = trunc i16 %s to i8
  %g = getelementptr i8, ptr %p, i64 1
  store i8 %high, ptr %g, align 1
  ret void
}

define i8 @past_call(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p, align 1
  call void @keep(ptr %q)
  %r = load i8, ptr %p, align 1
  ret i8 %r
}

define void @aggregate(ptr %p, ptr %q) {
  %a = load { i16, i16 }, ptr %p, align 2
  %b = insertvalue { i16, i16 } %a, i16 1, 1
  store { i16, i16 } %b, ptr %q, align 2
  ret void
}

declare void @keep(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @use(i8)
!0 = !{i8 0, i8 10}
!1 = !{}
!2 = !{i64 4}
