; The variable is always zero, which only sequences of calls show.
; EXPECT @clear: bounded call-sequences
; EXPECT @get: bounded call-sequences

@n = internal global i8 0

define void @clear() {
  store i8 0, ptr @n
  ret void
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 %r
}

; TARGET

@n = internal global i8 0

define void @clear() {
  store i8 0, ptr @n
  ret void
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 0
}
