; RUN: opt -passes=function-attrs -S < %s
; RUN: opt -passes=attributor -S < %s
; RUN: opt -passes=instcombine -S < %s
; What may be inferred of a function from its body, and of a call from its arguments.

define ptr @returns_offset(ptr nonnull %p, i64 %n) {
  %g = getelementptr inbounds i8, ptr %p, i64 %n
  ret ptr %g
}

define ptr @returns_either(ptr %p, i1 %c) {
  %a = load i8, ptr %p, align 1
  call void @use(i8 %a)
  %s = select i1 %c, ptr %p, ptr %p
  ret ptr %s
}

define i8 @returns_defined(i8 noundef %x) {
  %a = and i8 %x, 7
  %b = add i8 %a, 1
  ret i8 %b
}

define i8 @returns_frozen(i8 %x) {
  %f = freeze i8 %x
  %a = lshr i8 %f, 1
  ret i8 %a
}

define i16 @reads_late(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  call void @effect()
  br label %join

join:
  %g = getelementptr inbounds i16, ptr %p, i64 1
  %a = load i16, ptr %g, align 2
  ret i16 %a
}

define void @writes_parts(ptr %p, ptr %q) {
  store i16 1, ptr %p, align 2
  %a = load i8, ptr %q, align 1
  %g = getelementptr i8, ptr %p, i64 2
  call void @llvm.memset.p0.i64(ptr %g, i8 %a, i64 4, i1 false)
  ret void
}

define void @passes_on(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  call void @keep(ptr nonnull noundef %p)
  br label %join

join:
  ret void
}

define i1 @compares_address(ptr %p, ptr %q) {
  store i8 0, ptr %q, align 1
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i8 @through_local(ptr %p) {
  %t = alloca ptr, align 8
  store ptr %p, ptr %t, align 8
  %q = load ptr, ptr %t, align 8
  %a = load i8, ptr %q, align 1
  ret i8 %a
}

define void @known_argument(ptr dereferenceable(4) %p) {
  %g = getelementptr inbounds i8, ptr %p, i64 2
  call void @keep(ptr %g)
  ret void
}

define half @returns_magnitude(half %x) {
  %a = call half @llvm.fabs.f16(half %x)
  %b = fadd half %a, 1.0
  ret half %b
}

declare void @effect()
declare void @keep(ptr)
declare half @llvm.fabs.f16(half)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @use(i8)
