; It does after a late trip.
; EXPECT @f: unknown

@g = internal global i32 0

define i1 @f(ptr %q, i32 noundef %n) {
entry:
  %s = alloca ptr
  %t = alloca ptr
  store ptr %q, ptr %s
  store ptr @g, ptr %t
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %e = icmp eq i32 %i, 100000
  br i1 %e, label %rare, label %latch
rare:
  store volatile i32 0, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %t, i64 8, i1 false)
  br label %latch
latch:
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  %p = load ptr, ptr %s
  %v = load i32, ptr %p
  %r = icmp eq ptr %p, @g
  ret i1 %r
}

; TARGET

@g = internal global i32 0

define i1 @f(ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %e = icmp eq i32 %i, 100000
  br i1 %e, label %rare, label %latch
rare:
  store volatile i32 0, ptr %q
  br label %latch
latch:
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i1 false
}
