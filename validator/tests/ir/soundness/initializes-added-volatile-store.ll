; A volatile store to bytes that are not yet initialized is UB under initializes.

define void @src(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr initializes((0, 4)) %p) {
  store volatile i32 0, ptr %p
  ret void
}
