; Storing the bytes back keeps their value, so the source is defined.

declare void @use(ptr dereferenceable(4) writable)

define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !{}
  call void @use(ptr %p)
  ret i32 0
}

; EXPECT: incorrect
define i32 @tgt(ptr %p) {
  call void @use(ptr %p)
  ret i32 1
}
