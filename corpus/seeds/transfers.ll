; RUN: opt -passes=memcpyopt -S < %s
; RUN: opt -passes=dse -S < %s
; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=sroa -S < %s
; Copies, fills and stores that overlap, are dead, or pass through a temporary.

define void @copy_of_copy(ptr noalias %p, ptr %q) {
  %t = alloca [16 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr %p, i64 16, i1 false)
  %g = getelementptr inbounds i8, ptr %t, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr align 4 %g, i64 12, i1 false)
  ret void
}

define void @copy_of_fill(ptr %p, i8 %x) {
  %t = alloca [16 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %t, i8 %x, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 12, i1 false)
  ret void
}

define void @fill_then_copy(ptr noalias %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 6, i1 false)
  ret void
}

define void @move_between_objects(ptr noalias %p, ptr noalias %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @move_inside_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 16, i1 false)
  %g = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %g, i64 12, i1 false)
  ret void
}

define void @stores_to_fill(ptr %p) {
  store i32 0, ptr %p, align 4
  %a = getelementptr i8, ptr %p, i64 4
  store i16 0, ptr %a, align 4
  %b = getelementptr i8, ptr %p, i64 6
  call void @llvm.memset.p0.i64(ptr %b, i8 0, i64 10, i1 false)
  ret void
}

define void @call_writes_temporary(ptr noalias dereferenceable(8) align 4 %p) {
  %t = alloca [8 x i8], align 4
  call void @fill(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %t, i64 8, i1 false)
  ret void
}

define void @copy_then_by_value(ptr align 4 %p) {
  %t = alloca i64, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %t, ptr align 4 %p, i64 8, i1 false)
  call void @take(ptr byval(i64) align 4 %t)
  ret void
}

define void @copy_then_read_only(ptr noalias align 4 %p) {
  %t = alloca i64, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %t, ptr align 4 %p, i64 8, i1 false)
  call void @read(ptr noalias nocapture readonly align 4 %t)
  ret void
}

define i16 @two_temporaries(i32 %x) {
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  store i32 %x, ptr %a, align 4
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  call void @fill(ptr %b)
  %r = load i16, ptr %b, align 2
  ret i16 %r
}

define void @aggregate_moved(ptr %p, ptr %q, ptr %s) {
  %a = load [3 x i16], ptr %p, align 2
  store i8 1, ptr %s, align 1
  store [3 x i16] %a, ptr %q, align 2
  ret void
}

define void @end_overwritten(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 7, i64 24, i1 false)
  %g = getelementptr inbounds i8, ptr %p, i64 16
  store i64 1, ptr %g, align 4
  ret void
}

define void @start_overwritten(ptr %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr %q, i64 24, i1 false)
  store i64 1, ptr %p, align 4
  ret void
}

define void @constants_merged(ptr %p) {
  store i32 -1, ptr %p, align 4
  %g = getelementptr inbounds i8, ptr %p, i64 1
  store i16 5, ptr %g, align 1
  ret void
}

define void @stored_back(ptr %p, ptr %q) {
  %a = load i16, ptr %p, align 2
  store i16 %a, ptr %q, align 2
  store i16 %a, ptr %p, align 2
  ret void
}

define void @dead_on_both_paths(ptr %p, i1 %c) {
entry:
  store i16 1, ptr %p, align 2
  br i1 %c, label %then, label %else

then:
  store i32 2, ptr %p, align 2
  ret void

else:
  store i16 3, ptr %p, align 2
  call void @effect()
  ret void
}

define void @known_by_condition(ptr %p) {
entry:
  %a = load i8, ptr %p, align 1
  %c = icmp eq i8 %a, 4
  br i1 %c, label %then, label %join

then:
  store i8 4, ptr %p, align 1
  br label %join

join:
  ret void
}

define i16 @slices(i32 %x, i8 %y) {
  %t = alloca i32, align 4
  store i32 %x, ptr %t, align 4
  %a = getelementptr inbounds i8, ptr %t, i64 2
  store i8 %y, ptr %a, align 2
  %b = getelementptr inbounds i8, ptr %t, i64 1
  %r = load i16, ptr %b, align 1, !noundef !0
  ret i16 %r
}

define <4 x i8> @lanes(<4 x i8> %v, <2 x i8> %w) {
  %t = alloca <4 x i8>, align 4
  store <4 x i8> %v, ptr %t, align 4
  %a = getelementptr inbounds i8, ptr %t, i64 1
  store <2 x i8> %w, ptr %a, align 1
  %r = load <4 x i8>, ptr %t, align 4
  ret <4 x i8> %r
}

define i8 @select_of_slots(ptr %p, i8 %x, i1 %c) {
  %t = alloca [2 x i8], align 1
  call void @llvm.memset.p0.i64(ptr %t, i8 %x, i64 2, i1 false)
  %s = select i1 %c, ptr %t, ptr %p
  %g = getelementptr inbounds i8, ptr %s, i64 1
  store i8 2, ptr %s, align 1
  %r = load i8, ptr %g, align 1
  ret i8 %r
}

define ptr @promise_of_promoted_load(ptr %p) {
  %t = alloca ptr, align 8
  store ptr %p, ptr %t, align 8
  %r = load ptr, ptr %t, align 8, !nonnull !0, !noundef !0
  ret ptr %r
}

declare void @effect()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @read(ptr)
declare void @fill(ptr nocapture) nounwind argmemonly
declare void @take(ptr byval(i64) align 4)
!0 = !{}
