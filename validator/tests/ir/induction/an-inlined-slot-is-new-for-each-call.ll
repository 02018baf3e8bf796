; In the target it stays dead after the first trip.
; EXPECT @f: incorrect | unknown | bounded

declare void @u(ptr)
declare void @v(i32, ...)
define internal void @h(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  call void @u(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  call void @h(ptr %p)
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  ret i32 0
}

; TARGET

declare void @u(ptr)
declare void @v(i32, ...)
define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  %a.i = alloca i32
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  store i32 1, ptr %a.i
  call void @u(ptr %a.i)
  call void @llvm.lifetime.end.p0(ptr %a.i)
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  ret i32 0
}
