; One unit from the rounded result may be more than one from the real one.
; EXPECT @f: unknown unconfirmed

define float @f() {
  %r = fdiv float 1.0, 3.0, !fpmath !0
  ret float %r
}
!0 = !{float 1.0}

; TARGET

define float @f() {
  ret float 0x3FD5555580000000
}
!0 = !{float 1.0}
