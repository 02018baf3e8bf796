; A volatile access synchronizes, which is UB under the added nosync.

define void @src(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) nosync {
  store volatile i8 0, ptr %p
  ret void
}
