; @g may read the bytes first or not write them, so the added initializes turns them into poison or undef.

declare void @g(ptr)

define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr initializes((0, 4)) %p) {
  call void @g(ptr %p)
  ret void
}
