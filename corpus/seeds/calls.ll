; RUN: opt -passes=inline -S < %s
; RUN: opt -passes=ipsccp -S < %s
; RUN: opt -passes=deadargelim -S < %s
; RUN: opt -passes=argpromotion -S < %s
; RUN: opt -passes=tailcallelim -S < %s
; Small internal callees, whose attributes and those of their calls meet when a call goes away.

define internal i8 @clamp(i8 %x, i8 %unused) {
  %c = icmp ult i8 %x, 9
  %s = select i1 %c, i8 %x, i8 9
  ret i8 %s
}

define i8 @range_of_result(i8 %x) {
  %r = call noundef i8 @clamp(i8 %x, i8 noundef 1)
  %a = add i8 %r, 100
  ret i8 %a
}

define internal ptr @fetch(ptr %p) {
  %r = call ptr @next(ptr %p)
  call void @keep(ptr %r)
  ret ptr %r
}

define ptr @promise_about_result(ptr %p) {
  %r = call nonnull ptr @fetch(ptr align 4 %p)
  ret ptr %r
}

define internal i8 @forward(i8 %x) {
  %r = call i8 @get(i8 %x)
  ret i8 %r
}

define i8 @promise_about_argument(i8 %x) {
  %m = and i8 %x, 15
  %r = call i8 @forward(i8 noundef %m)
  ret i8 %r
}

define internal i16 @second_field(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  %g = getelementptr inbounds { i16, i16 }, ptr %p, i64 0, i32 1
  %a = load i16, ptr %g, align 2
  br label %join

join:
  %r = phi i16 [ %a, %then ], [ 0, %entry ]
  ret i16 %r
}

define i16 @lends_local(i32 %x, i1 %c) {
  %t = alloca i32, align 4
  store i32 %x, ptr %t, align 4
  %r = call i16 @second_field(ptr %t, i1 %c)
  ret i16 %r
}

define internal i8 @changes_copy(ptr byval(i16) align 2 %p, ptr %q) {
  store i8 1, ptr %q, align 1
  %a = load i8, ptr %p, align 2
  store i8 2, ptr %p, align 2
  ret i8 %a
}

define i8 @lends_twice(ptr %p) {
  %r = call i8 @changes_copy(ptr byval(i16) align 2 %p, ptr %p)
  ret i8 %r
}

define internal void @exchange(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %q, align 1
  store i8 %b, ptr %p, align 1
  store i8 %a, ptr %q, align 1
  ret void
}

define void @restricted_twice(ptr %p, ptr %q) {
  call void @exchange(ptr %p, ptr %q)
  call void @exchange(ptr %q, ptr %p)
  ret void
}

define i8 @accumulates(i8 %n, i8 %x) {
entry:
  %c = icmp ugt i8 %n, 2
  br i1 %c, label %done, label %more

done:
  ret i8 %x

more:
  %m = add i8 %n, 1
  %r = call i8 @accumulates(i8 %m, i8 %x)
  %s = add nsw i8 %r, %n
  ret i8 %s
}

declare i8 @get(i8)
declare void @keep(ptr)
declare ptr @next(ptr)
