; If @spin, which is not mustprogress, never returns, the source is well defined and never ends; the target returns.

declare void @spin() memory(none) nounwind

define void @src() mustprogress memory(none) {
  call void @spin()
  ret void
}

; EXPECT: incorrect
define void @tgt() mustprogress memory(none) {
  ret void
}
