; Other code has the address of the variable.
; EXPECT @leak: correct
; EXPECT @get: unknown leaked-state

@n = internal global i8 0

define ptr @leak() {
  ret ptr @n
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 %r
}

; TARGET

@n = internal global i8 0

define ptr @leak() {
  ret ptr @n
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 0
}
