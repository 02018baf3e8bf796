; A later callee has no more of the pointer than the first one kept.
; EXPECT @f: correct

declare void @ext()
declare void @ext0(ptr captures(address, read_provenance))

define void @f(ptr %p) {
entry:
  call void @ext0(ptr %p)
  call void @ext()
  ret void
}

; TARGET

declare void @ext()
declare void @ext0(ptr captures(address, read_provenance))

define void @f(ptr captures(address, read_provenance) %p) {
entry:
  call void @ext0(ptr %p)
  call void @ext()
  ret void
}
