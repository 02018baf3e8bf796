; An export may not become internal.
; EXPECT @f: incorrect global

define void @f() {
  ret void
}

; TARGET

define internal void @f() {
  ret void
}
