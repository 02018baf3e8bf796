; An export may not become hidden.
; EXPECT @f: incorrect

define void @f() {
  ret void
}

; TARGET

define hidden void @f() {
  ret void
}
