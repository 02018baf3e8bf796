; An internal variable keeps its value between calls.
; EXPECT @bump: incorrect calls
; EXPECT @get: correct

@n = internal global i8 0

define void @bump() {
  %a = load i8, ptr @n
  %b = add i8 %a, 1
  store i8 %b, ptr @n
  ret void
}

define i8 @get() {
  %a = load i8, ptr @n
  ret i8 %a
}

; TARGET

@n = internal global i8 0

define void @bump() {
  %a = load i8, ptr @n
  %b = add i8 %a, 2
  store i8 %b, ptr @n
  ret void
}

define i8 @get() {
  %a = load i8, ptr @n
  ret i8 %a
}
