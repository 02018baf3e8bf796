; Only the source may return a byte of a pointer to the slot, which then counts as open to writing.
; EXPECT @outer: correct | unknown leaked-address

declare void @use(ptr)
declare void @throw()

define internal i8 @inner(ptr %p) {
  %slot = alloca [1 x i8]
  call void @llvm.memset.p0.i8(ptr %slot, i8 0, i8 0, i1 false)
  call void @use(ptr %slot)
  %v = load i8, ptr %p
  ret i8 %v
}

define void @outer(ptr %p) {
  %v = call i8 @inner(ptr %p)
  call void @throw()
  ret void
}

; TARGET
declare void @use(ptr)
declare void @throw()

define internal void @inner(ptr %p) {
  %slot = alloca [1 x i8]
  call void @llvm.memset.p0.i8(ptr %slot, i8 0, i8 0, i1 false)
  call void @use(ptr %slot)
  %v = load i8, ptr %p
  ret void
}

define void @outer(ptr %p) {
  call void @inner(ptr %p)
  call void @throw()
  ret void
}
