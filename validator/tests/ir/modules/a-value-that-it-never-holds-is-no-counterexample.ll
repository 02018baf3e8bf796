; A value that it never holds is no counterexample.
; EXPECT @bump: bounded
; EXPECT @get: bounded

@n = internal global i8 0

define void @bump() {
  %a = load i8, ptr @n
  %b = and i8 %a, 7
  store i8 %b, ptr @n
  ret void
}

define i8 @get() {
  %a = load i8, ptr @n
  ret i8 %a
}

; TARGET

define void @bump() {
  ret void
}

define i8 @get() {
  ret i8 0
}
