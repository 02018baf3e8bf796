; A request to vectorize allows reordering floats.

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}

; EXPECT smt-to=900: correct
define half @src1(half noundef %x) {
  br label %l
l:
  %i = phi i8 [0, %0], [%j, %l]
  %s = phi half [0.0, %0], [%t, %l]
  %t = fadd half %s, %x
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, 7
  br i1 %c, label %l, label %e
e:
  ret half %t
}

; EXPECT smt-to=900: incorrect
define half @tgt1(half noundef %x) {
  %r = fmul half %x, 7.0
  ret half %r
}

; EXPECT smt-to=900: correct
define half @src2(half noundef %x) {
  br label %l
l:
  %i = phi i8 [0, %0], [%j, %l]
  %s = phi half [0.0, %0], [%t, %l]
  %t = fadd half %s, %x
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, 7
  br i1 %c, label %l, label %e, !llvm.loop !0
e:
  ret half %t
}

; EXPECT smt-to=900: unknown vectorize-request
define half @tgt2(half noundef %x) {
  %r = fmul half %x, 7.0
  ret half %r
}
