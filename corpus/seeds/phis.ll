; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=gvn -S < %s
; RUN: opt -passes=newgvn -S < %s
; RUN: opt -passes=gvn-sink -S < %s
; RUN: opt -passes=correlated-propagation -S < %s
; RUN: opt -passes=sccp -S < %s
; Operations that move through a phi, and values known on an edge.

define i8 @of_sums(i8 %x, i8 %y, i8 %z, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = add nsw i8 %x, %z
  br label %join

else:
  %b = add nuw nsw i8 %y, %z
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ %b, %else ]
  ret i8 %s
}

define i16 @of_casts(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = zext nneg i8 %x to i16
  br label %join

else:
  %b = zext i8 %y to i16
  br label %join

join:
  %s = phi i16 [ %a, %then ], [ %b, %else ]
  ret i16 %s
}

define i1 @of_comparisons(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = icmp ult i8 %x, 7
  br label %join

else:
  %b = icmp ult i8 %y, 7
  br label %join

join:
  %s = phi i1 [ %a, %then ], [ %b, %else ]
  ret i1 %s
}

define half @of_negations(half %x, half %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = fneg nnan half %x
  br label %join

else:
  %b = fneg ninf half %y
  br label %join

join:
  %s = phi half [ %a, %then ], [ %b, %else ]
  ret half %s
}

define i8 @of_loads(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = load i8, ptr %p, align 4, !range !0
  br label %join

else:
  %b = load i8, ptr %q, align 1, !noundef !1
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ %b, %else ]
  ret i8 %s
}

define i8 @of_members({ i8, i1 } %x, { i8, i1 } %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = extractvalue { i8, i1 } %x, 0
  br label %join

else:
  %b = extractvalue { i8, i1 } %y, 0
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ %b, %else ]
  ret i8 %s
}

define i8 @into_division(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  call void @effect()
  br label %join

join:
  %s = phi i8 [ 4, %then ], [ %x, %else ]
  %r = udiv exact i8 %y, %s
  ret i8 %r
}

define i1 @into_comparison(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  %b = or i8 %x, 1
  br label %join

join:
  %s = phi i8 [ 0, %then ], [ %b, %else ]
  %r = icmp eq i8 %s, 0
  ret i1 %r
}

define i8 @into_freeze(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  %b = add nsw i8 %x, 1
  br label %join

join:
  %s = phi i8 [ undef, %then ], [ %b, %else ]
  %r = freeze i8 %s
  ret i8 %r
}

define i8 @two_with_identity(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  br label %join

join:
  %s = phi i8 [ 0, %then ], [ %x, %else ]
  %t = phi i8 [ %y, %then ], [ 0, %else ]
  %r = add nsw i8 %s, %t
  ret i8 %r
}

define i8 @two_swapped(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  br label %join

join:
  %s = phi i8 [ %y, %then ], [ %x, %else ]
  %t = phi i8 [ %x, %then ], [ %y, %else ]
  %r = mul nsw i8 %s, %t
  ret i8 %r
}

define i8 @select_on_same_condition(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  call void @effect()
  br label %join

join:
  %s = phi i8 [ %y, %then ], [ 3, %else ]
  %r = select i1 %c, i8 %s, i8 %x
  ret i8 %r
}

define i8 @partly_redundant(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = add nsw i8 %x, %y
  call void @use(i8 %a)
  br label %join

else:
  br label %join

join:
  %r = add i8 %x, %y
  ret i8 %r
}

define i8 @partly_redundant_load(ptr %p, i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  store i8 %x, ptr %p, align 1
  br label %join

else:
  call void @effect()
  br label %join

join:
  %r = load i8, ptr %p, align 1, !range !0
  ret i8 %r
}

define i8 @load_through_phi(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  store i8 1, ptr %p, align 1
  br label %join

else:
  store i8 2, ptr %q, align 1
  br label %join

join:
  %s = phi ptr [ %p, %then ], [ %q, %else ]
  %r = load i8, ptr %s, align 1
  ret i8 %r
}

define void @stores_in_both_arms(ptr %p, i16 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  store i16 1, ptr %p, align 2
  br label %join

else:
  store i16 %x, ptr %p, align 1
  br label %join

join:
  ret void
}

define i8 @equal_on_edge(i8 %x, i8 %y) {
entry:
  %c = icmp eq i8 %x, %y
  br i1 %c, label %then, label %else

then:
  %a = sub nsw i8 %x, 1
  br label %join

else:
  %b = sub i8 %y, 1
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ %b, %else ]
  ret i8 %s
}

define half @equal_floats_on_edge(half %x) {
entry:
  %c = fcmp oeq half %x, 2.0
  br i1 %c, label %then, label %else

then:
  %a = fdiv half 1.0, %x
  br label %join

else:
  br label %join

join:
  %s = phi half [ %a, %then ], [ %x, %else ]
  ret half %s
}

define i8 @constant_on_edge(i8 %x) {
entry:
  %c = icmp eq i8 %x, 7
  br i1 %c, label %then, label %else

then:
  br label %join

else:
  %b = add nsw i8 %x, 1
  br label %join

join:
  %s = phi i8 [ 8, %then ], [ %b, %else ]
  ret i8 %s
}

define i16 @range_with_undef(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %a = and i8 %x, 15
  br label %join

else:
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ undef, %else ]
  %m = and i8 %s, 31
  %r = sext i8 %m to i16
  ret i16 %r
}

define i1 @range_on_edge(i8 %x) {
entry:
  %c = icmp ult i8 %x, 40
  br i1 %c, label %then, label %else

then:
  %a = add i8 %x, 20
  br label %join

else:
  %b = lshr i8 %x, 2
  br label %join

join:
  %s = phi i8 [ %a, %then ], [ %b, %else ]
  %r = icmp slt i8 %s, 64
  ret i1 %r
}

define i8 @recurrence_of_shifts(i8 %n, i8 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 64, %entry ], [ %new, %loop ]
  %new = lshr exact i8 %acc, 1
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  %r = urem i8 %x, %acc
  ret i8 %r
}

define i1 @recurrence_of_products(i8 %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 2, %entry ], [ %new, %loop ]
  %new = mul nsw i8 %acc, 3
  %next = add nuw nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  %r = icmp sgt i8 %acc, 0
  ret i1 %r
}

declare void @effect()
declare void @use(i8)
!0 = !{i8 0, i8 10}
!1 = !{}
