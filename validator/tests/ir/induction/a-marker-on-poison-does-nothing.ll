; Here a slot is no refinement of poison.
; EXPECT @f: incorrect | unknown | bounded

define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  %a = alloca i32
  store i32 7, ptr %a
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  call void @llvm.lifetime.end.p0(ptr poison)
  store i32 8, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}

; TARGET

define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  %a = alloca i32
  store i32 7, ptr %a
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  call void @llvm.lifetime.end.p0(ptr %a)
  store i32 8, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}
