; The LangRef's own example: @h may copy the pointer out of @glb before it is overwritten, so it is captured.

declare void @h()
@glb = global ptr null

define void @src(ptr %p) {
  store ptr %p, ptr @glb
  call void @h()
  store ptr null, ptr @glb
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr captures(none) %p) {
  store ptr %p, ptr @glb
  call void @h()
  store ptr null, ptr @glb
  ret void
}
