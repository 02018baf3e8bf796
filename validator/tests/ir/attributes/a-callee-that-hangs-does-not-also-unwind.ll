; Only one of the merged calls is `nounwind`.
; EXPECT @f: correct

declare void @ext0(ptr)

define void @f(ptr %p, ptr captures(none) %q, i1 %c) {
entry:
  br i1 %c, label %bb1, label %bb2

bb1:
  call void @ext0(ptr %q) nounwind
  ret void

bb2:
  call void @ext0(ptr %p)
  ret void
}

; TARGET

declare void @ext0(ptr)

define void @f(ptr %p, ptr captures(none) %q, i1 %c) {
entry:
  %spec.select = select i1 %c, ptr %q, ptr %p
  call void @ext0(ptr %spec.select)
  ret void
}
