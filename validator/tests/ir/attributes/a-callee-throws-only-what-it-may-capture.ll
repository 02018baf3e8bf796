; The caller captures no more than its callee.
; EXPECT @f: correct

declare void @ext0(ptr captures(address, read_provenance))

define void @f(ptr %p) {
entry:
  call void @ext0(ptr %p)
  ret void
}

; TARGET

declare void @ext0(ptr captures(address, read_provenance))

define void @f(ptr captures(address, read_provenance) %p) {
entry:
  call void @ext0(ptr %p)
  ret void
}
