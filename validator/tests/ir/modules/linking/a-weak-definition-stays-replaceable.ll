; A weak definition stays replaceable.
; EXPECT @f: incorrect

define weak void @f() {
  ret void
}

; TARGET

define void @f() {
  ret void
}
