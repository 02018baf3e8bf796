; The slot is not null.
; EXPECT @f: incorrect

declare void @use(ptr)
define void @f() {
  %p = alloca i32
  call void @use(ptr %p)
  %a = ptrtoint ptr %p to i8
  %c = icmp eq i8 %a, 0
  br i1 %c, label %t, label %e
t: call void @use(ptr %p)
  ret void
e: call void @use(ptr null)
  ret void
}

; TARGET

declare void @use(ptr)
define void @f() {
  %p = alloca i32
  call void @use(ptr %p)
  %a = ptrtoint ptr %p to i8
  %c = icmp eq i8 %a, 0
  br i1 %c, label %t, label %e
t: call void @use(ptr null)
  ret void
e: call void @use(ptr null)
  ret void
}
