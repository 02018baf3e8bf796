; EXPECT @f: incorrect
define internal i32 @h(i32 %x) {
  ret i32 %x
}

define internal i32 @k(i32 %x) {
  ret i32 0
}

define i32 @f(i1 %c, i32 %N) {
  br label %P1

P1:
  br label %L1

L1:
  %i1 = phi i32 [ 0, %P1 ], [ %n1, %L1 ]
  %n1 = add i32 %i1, 1
  %c1 = icmp ult i32 %n1, %N
  br i1 %c1, label %L1, label %X1

X1:
  %p = select i1 %c, ptr @h, ptr @k
  %r = call i32 %p(i32 %N)
  ret i32 %r
}
; TARGET
define internal fastcc i32 @h(i32 %x) {
  ret i32 %x
}

define internal fastcc i32 @k(i32 %x) {
  ret i32 0
}

define i32 @f(i1 %c, i32 %N) {
  br label %P1

P1:
  br label %L1

L1:
  %i1 = phi i32 [ 0, %P1 ], [ %n1, %L1 ]
  %n1 = add i32 %i1, 1
  %c1 = icmp ult i32 %n1, %N
  br i1 %c1, label %L1, label %X1

X1:
  %p = select i1 %c, ptr @h, ptr @k
  %r = call i32 %p(i32 %N)
  ret i32 %r
}
