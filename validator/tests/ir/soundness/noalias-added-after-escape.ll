; @h may write the object of %p through another pointer, which breaks the added noalias.

declare void @g(ptr)
declare void @h()

define void @src(ptr %p) {
  call void @g(ptr %p)
  store i8 1, ptr %p
  call void @h()
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noalias %p) {
  call void @g(ptr %p)
  store i8 1, ptr %p
  call void @h()
  ret void
}
