; @h may synchronize, which is UB under the nosync added to the call.

declare void @h()

define void @src() {
  call void @h()
  ret void
}

; EXPECT: incorrect
define void @tgt() {
  call void @h() nosync
  ret void
}
