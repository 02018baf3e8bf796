; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  call void %p() presplitcoroutine
  ret void
}

; EXPECT: unsupported the attribute presplitcoroutine at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
