; A merged definition may not become strong.
; EXPECT @f: incorrect

define linkonce_odr void @f() {
  ret void
}

; TARGET

define void @f() {
  ret void
}
