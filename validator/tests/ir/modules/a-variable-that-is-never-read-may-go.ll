; A variable that is never read may go.
; EXPECT @f: correct

@n = internal global i8 0

define void @f(i8 %x) {
  store i8 %x, ptr @n
  ret void
}

; TARGET

define void @f(i8 %x) {
  ret void
}
