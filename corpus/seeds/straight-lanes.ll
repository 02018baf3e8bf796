; RUN: opt -passes=slp-vectorizer -S < %s
; Neighbouring scalars to be packed, whose lanes differ in flags, operators, order or width.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @flags_differ(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %b0 = add nsw i32 %a0, 10
  %b1 = add nuw i32 %a1, 7
  %b2 = add nsw i32 %a2, 12
  %b3 = add nuw i32 %a3, 7
  store i32 %b0, ptr %p0, align 1
  store i32 %b1, ptr %p1, align 1
  store i32 %b2, ptr %p2, align 1
  store i32 %b3, ptr %p3, align 1
  ret void
}

define void @alternating(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %b0 = add nsw i32 %a0, %x
  %b1 = sub nsw i32 %a1, %x
  %b2 = add nsw i32 %a2, %x
  %b3 = sub nsw i32 %a3, %x
  store i32 %b0, ptr %p0, align 1
  store i32 %b1, ptr %p1, align 1
  store i32 %b2, ptr %p2, align 1
  store i32 %b3, ptr %p3, align 1
  ret void
}

define void @reversed(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %b0 = xor i32 %a3, %a0
  %b1 = xor i32 %a2, %a1
  %b2 = xor i32 %a1, %a2
  %b3 = xor i32 %a0, %a3
  store i32 %b0, ptr %p0, align 1
  store i32 %b1, ptr %p1, align 1
  store i32 %b2, ptr %p2, align 1
  store i32 %b3, ptr %p3, align 1
  ret void
}

define void @shifts(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %b0 = shl nsw i32 %a0, 2
  %b1 = shl nsw i32 %a1, 2
  %b2 = shl nsw i32 %a2, 2
  %b3 = shl nsw i32 %a3, 2
  store i32 %b0, ptr %p0, align 1
  store i32 %b1, ptr %p1, align 1
  store i32 %b2, ptr %p2, align 1
  store i32 %b3, ptr %p3, align 1
  ret void
}

define void @narrowed(ptr %p, i16 %x) {
  %p0 = getelementptr inbounds i16, ptr %p, i64 0
  %a0 = load i16, ptr %p0, align 1
  %p1 = getelementptr inbounds i16, ptr %p, i64 1
  %a1 = load i16, ptr %p1, align 1
  %p2 = getelementptr inbounds i16, ptr %p, i64 2
  %a2 = load i16, ptr %p2, align 1
  %p3 = getelementptr inbounds i16, ptr %p, i64 3
  %a3 = load i16, ptr %p3, align 1
  %w0 = sext i16 %a0 to i32
  %s0 = add nsw i32 %w0, 90
  %h0 = ashr i32 %s0, 1
  %b0 = trunc i32 %h0 to i16
  %w1 = sext i16 %a1 to i32
  %s1 = add nsw i32 %w1, 91
  %h1 = ashr i32 %s1, 1
  %b1 = trunc i32 %h1 to i16
  %w2 = sext i16 %a2 to i32
  %s2 = add nsw i32 %w2, 92
  %h2 = ashr i32 %s2, 1
  %b2 = trunc i32 %h2 to i16
  %w3 = sext i16 %a3 to i32
  %s3 = add nsw i32 %w3, 93
  %h3 = ashr i32 %s3, 1
  %b3 = trunc i32 %h3 to i16
  store i16 %b0, ptr %p0, align 1
  store i16 %b1, ptr %p1, align 1
  store i16 %b2, ptr %p2, align 1
  store i16 %b3, ptr %p3, align 1
  ret void
}

define void @narrowed_intrinsic(ptr %p, i16 %x) {
  %p0 = getelementptr inbounds i16, ptr %p, i64 0
  %a0 = load i16, ptr %p0, align 1
  %p1 = getelementptr inbounds i16, ptr %p, i64 1
  %a1 = load i16, ptr %p1, align 1
  %p2 = getelementptr inbounds i16, ptr %p, i64 2
  %a2 = load i16, ptr %p2, align 1
  %p3 = getelementptr inbounds i16, ptr %p, i64 3
  %a3 = load i16, ptr %p3, align 1
  %w0 = zext i16 %a0 to i32
  %s0 = call i32 @llvm.smin.i32(i32 %w0, i32 300)
  %b0 = trunc i32 %s0 to i16
  %w1 = zext i16 %a1 to i32
  %s1 = call i32 @llvm.smin.i32(i32 %w1, i32 300)
  %b1 = trunc i32 %s1 to i16
  %w2 = zext i16 %a2 to i32
  %s2 = call i32 @llvm.smin.i32(i32 %w2, i32 300)
  %b2 = trunc i32 %s2 to i16
  %w3 = zext i16 %a3 to i32
  %s3 = call i32 @llvm.smin.i32(i32 %w3, i32 300)
  %b3 = trunc i32 %s3 to i16
  store i16 %b0, ptr %p0, align 1
  store i16 %b1, ptr %p1, align 1
  store i16 %b2, ptr %p2, align 1
  store i16 %b3, ptr %p3, align 1
  ret void
}

define void @predicates(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %c0 = icmp slt i32 %a0, %x
  %b0 = select i1 %c0, i32 %a0, i32 1
  %c1 = icmp sgt i32 %x, %a1
  %b1 = select i1 %c1, i32 %a1, i32 2
  %c2 = icmp slt i32 %a2, %x
  %b2 = select i1 %c2, i32 %a2, i32 1
  %c3 = icmp sgt i32 %x, %a3
  %b3 = select i1 %c3, i32 %a3, i32 2
  store i32 %b0, ptr %p0, align 1
  store i32 %b1, ptr %p1, align 1
  store i32 %b2, ptr %p2, align 1
  store i32 %b3, ptr %p3, align 1
  ret void
}

define i32 @sum(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %b0 = and i32 %a0, 10
  %b1 = and i32 %a1, 11
  %b2 = and i32 %a2, 12
  %b3 = and i32 %a3, 13
  %r1 = add nsw i32 %b0, %b1
  %r2 = add nsw i32 %r1, %b2
  %r3 = add nsw i32 %r2, %b3
  ret i32 %r3
}

define i1 @all(ptr %p, i32 %x) {
  %p0 = getelementptr inbounds i32, ptr %p, i64 0
  %a0 = load i32, ptr %p0, align 1
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %a1 = load i32, ptr %p1, align 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %a2 = load i32, ptr %p2, align 1
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a3 = load i32, ptr %p3, align 1
  %b0 = icmp sgt i32 %a0, 0
  %b1 = icmp sgt i32 %a1, 1
  %b2 = icmp sgt i32 %a2, 2
  %b3 = icmp sgt i32 %a3, 3
  %r1 = select i1 %b0, i1 %b1, i1 false
  %r2 = select i1 %r1, i1 %b2, i1 false
  %r3 = select i1 %r2, i1 %b3, i1 false
  ret i1 %r3
}

define i32 @least(ptr %p, i16 %x) {
  %p0 = getelementptr inbounds i16, ptr %p, i64 0
  %a0 = load i16, ptr %p0, align 1
  %p1 = getelementptr inbounds i16, ptr %p, i64 1
  %a1 = load i16, ptr %p1, align 1
  %p2 = getelementptr inbounds i16, ptr %p, i64 2
  %a2 = load i16, ptr %p2, align 1
  %p3 = getelementptr inbounds i16, ptr %p, i64 3
  %a3 = load i16, ptr %p3, align 1
  %b0 = zext i16 %a0 to i32
  %b1 = zext i16 %a1 to i32
  %b2 = zext i16 %a2 to i32
  %b3 = zext i16 %a3 to i32
  %r1 = call i32 @llvm.umin.i32(i32 %b0, i32 %b1)
  %r2 = call i32 @llvm.umin.i32(i32 %r1, i32 %b2)
  %r3 = call i32 @llvm.umin.i32(i32 %r2, i32 %b3)
  ret i32 %r3
}

declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
