; EXPECT @h: correct
; EXPECT @f: unknown duplicated-call
declare void @bar() #0

define void @h() {
  call void @bar()
  ret void
}

define void @f(i32 noundef %N) {
  call void @h()
  br label %P1

P1:
  br label %L1

L1:
  %i1 = phi i32 [ 0, %P1 ], [ %n1, %L1 ]
  %n1 = add i32 %i1, 1
  %c1 = icmp ult i32 %n1, %N
  br i1 %c1, label %L1, label %X1

X1:
  call void @h()
  ret void
}

attributes #0 = { noduplicate }
; TARGET
declare void @bar() #0

define void @h() {
  call void @bar()
  ret void
}

define void @f(i32 noundef %N) {
  call void @bar()
  br label %P1

P1:
  br label %L1

L1:
  %i1 = phi i32 [ 0, %P1 ], [ %n1, %L1 ]
  %n1 = add i32 %i1, 1
  %c1 = icmp ult i32 %n1, %N
  br i1 %c1, label %L1, label %X1

X1:
  call void @bar()
  ret void
}

attributes #0 = { noduplicate }
