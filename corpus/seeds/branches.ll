; RUN: opt -passes=simplifycfg -S < %s
; RUN: opt -passes='simplifycfg<hoist-common-insts;sink-common-insts>' -S < %s
; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=jump-threading -S < %s
; RUN: opt -passes=gvn-hoist -S < %s
; RUN: opt -passes=speculative-execution -S < %s
; Branches that become selects or merge: what is hoisted or speculated must lose the promises that its guard earned.

define i8 @speculate_arithmetic(i8 %x, i8 %y) {
entry:
  %c = icmp slt i8 %x, 100
  br i1 %c, label %then, label %join

then:
  %a = add nsw i8 %x, %y
  br label %join

join:
  %r = phi i8 [ %a, %then ], [ %y, %entry ]
  ret i8 %r
}

define i8 @speculate_division(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  %a = sdiv i8 %x, -2
  br label %join

join:
  %r = phi i8 [ %a, %then ], [ 0, %entry ]
  ret i8 %r
}

define i8 @speculate_load(ptr dereferenceable(4) align 4 %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  %a = load i8, ptr %p, align 4, !range !0, !noundef !1
  br label %join

join:
  %r = phi i8 [ %a, %then ], [ 0, %entry ]
  ret i8 %r
}

define i8 @speculate_intrinsic(i8 %x) {
entry:
  %c = icmp eq i8 %x, 0
  br i1 %c, label %join, label %then

then:
  %a = call noundef i8 @llvm.cttz.i8(i8 %x, i1 true)
  br label %join

join:
  %r = phi i8 [ %a, %then ], [ 8, %entry ]
  ret i8 %r
}

define void @speculate_store(ptr %p, i32 %x, i1 %c) {
entry:
  store i32 0, ptr %p, align 1
  br i1 %c, label %then, label %join

then:
  store i32 %x, ptr %p, align 4
  br label %join

join:
  ret void
}

define half @speculate_float(half %x, half %y) {
entry:
  %c = fcmp olt half %x, %y
  br i1 %c, label %then, label %join

then:
  %a = fneg nnan half %x
  br label %join

join:
  %r = phi nsz half [ %a, %then ], [ %x, %entry ]
  ret half %r
}

define i8 @common_destination(i8 %x, i8 %y) {
entry:
  %c = icmp ult i8 %x, 8
  br i1 %c, label %second, label %no

second:
  %s = shl nuw i8 %y, %x
  %d = icmp sgt i8 %s, 3
  br i1 %d, label %yes, label %no

yes:
  call void @effect()
  ret i8 %s

no:
  ret i8 0
}

define i8 @hoist_arithmetic(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = add nsw i8 %x, %y
  call void @effect()
  ret i8 %a

else:
  %b = add nuw i8 %y, %x
  ret i8 %b
}

define i8 @hoist_loads(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = load i8, ptr %p, align 4, !range !0, !noundef !1
  call void @effect()
  ret i8 %a

else:
  %b = load i8, ptr %p, align 1, !range !2
  ret i8 %b
}

define i8 @hoist_calls(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = call noundef i8 @get(i8 noundef %x)
  call void @effect()
  ret i8 %a

else:
  %b = call i8 @get(i8 %x)
  ret i8 %b
}

define void @sink_stores(ptr %p, i8 %x, i64 %n, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  call void @effect()
  %a = getelementptr inbounds i8, ptr %p, i64 %n
  store i8 %x, ptr %a, align 2
  br label %join

else:
  %b = getelementptr i8, ptr %p, i64 1
  store i8 3, ptr %b, align 1
  br label %join

join:
  ret void
}

define void @merge_conditional_stores(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %middle

first:
  store i16 1, ptr %p, align 2
  br label %middle

middle:
  br i1 %d, label %second, label %join

second:
  store i16 2, ptr %p, align 1
  br label %join

join:
  ret void
}

define i8 @implied(i8 %x, i8 %y) {
entry:
  %c = icmp ugt i8 %x, %y
  br i1 %c, label %then, label %no

then:
  %d = icmp ne i8 %x, 0
  br i1 %d, label %yes, label %no

yes:
  call void @effect()
  ret i8 1

no:
  ret i8 %x
}

define i8 @known_on_one_edge(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  call void @effect()
  br label %join

join:
  %s = phi i8 [ 4, %then ], [ %x, %entry ]
  %t = add nsw i8 %s, 1
  %d = icmp sgt i8 %t, 2
  br i1 %d, label %yes, label %no

yes:
  call void @effect()
  ret i8 %t

no:
  ret i8 0
}

define i8 @branch_on_xor(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %then, label %join

then:
  call void @effect()
  br label %join

join:
  %s = phi i1 [ true, %then ], [ %d, %entry ]
  %t = xor i1 %s, %e
  br i1 %t, label %yes, label %no

yes:
  call void @effect()
  ret i8 1

no:
  ret i8 0
}

define i8 @unfold_select(i8 %x, i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join

then:
  %a = select i1 %d, i8 0, i8 %x
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ 1, %entry ]
  %t = icmp eq i8 %s, 0
  br i1 %t, label %yes, label %no

yes:
  call void @effect()
  ret i8 1

no:
  ret i8 %s
}

define i8 @frozen_condition(i8 %x) {
entry:
  %c = icmp slt i8 %x, 5
  br i1 %c, label %then, label %no

then:
  %d = icmp slt i8 %x, 9
  %f = freeze i1 %d
  br i1 %f, label %yes, label %no

yes:
  call void @effect()
  ret i8 1

no:
  ret i8 0
}

define i8 @null_on_one_edge(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  call void @effect()
  br label %join

join:
  %q = phi ptr [ null, %then ], [ %p, %entry ]
  %g = getelementptr inbounds i8, ptr %q, i64 4
  %r = load i8, ptr %g, align 1
  ret i8 %r
}

define i8 @undefined_argument_on_one_edge(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  br label %join

join:
  %s = phi i8 [ undef, %then ], [ %x, %entry ]
  %r = call i8 @get(i8 noundef %s)
  ret i8 %r
}

define i8 @unreachable_arm(i8 %x) {
entry:
  %c = icmp ugt i8 %x, 9
  br i1 %c, label %never, label %rest

never:
  unreachable

rest:
  %r = urem i8 %x, 10
  ret i8 %r
}

declare void @effect()
declare i8 @get(i8)
declare i8 @llvm.cttz.i8(i8, i1)
!0 = !{i8 0, i8 10}
!1 = !{}
!2 = !{i8 5, i8 20}
