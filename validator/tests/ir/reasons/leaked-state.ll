; Other code has the address of the variable, as a number.
; EXPECT @leak: correct
; EXPECT @get: unknown leaked-state

@n = internal global i8 0

define i64 @leak() {
  ret i64 ptrtoint (ptr @n to i64)
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 %r
}

; TARGET

@n = internal global i8 0

define i64 @leak() {
  ret i64 ptrtoint (ptr @n to i64)
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 0
}
