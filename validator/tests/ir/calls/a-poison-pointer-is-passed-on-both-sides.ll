; The second call does not stand for the first.
; EXPECT @f: incorrect

declare void @use(ptr)

define void @f(ptr %p, ptr noundef %q) {
entry:
  call void @use(ptr %p)
  call void @use(ptr %q)
  ret void
}

; TARGET

declare void @use(ptr)

define void @f(ptr %p, ptr noundef %q) {
entry:
  call void @use(ptr %p)
  call void @use(ptr %q)
  call void @llvm.assume(i1 true) [ "noundef"(ptr %p) ]
  ret void
}
