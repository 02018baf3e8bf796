; Only an exact definition may be inlined.
; EXPECT @f: correct

define internal i8 @one() {
  ret i8 1
}

define i8 @f() {
  %r = call i8 @one()
  ret i8 %r
}

; TARGET

define i8 @f() {
  ret i8 1
}
