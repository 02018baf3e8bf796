; What @g writes through %p becomes poison on return under the added dead_on_return.

declare void @g(ptr)

define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr dead_on_return %p) {
  call void @g(ptr %p)
  ret void
}
