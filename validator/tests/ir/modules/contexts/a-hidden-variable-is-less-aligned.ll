; The access still claims the old alignment.
; EXPECT @n: incorrect
; EXPECT @f: unknown replaced-global

@n = internal global i64 0, align 8

define i64 @f(i64 %x) {
  %v = load i64, ptr @n, align 8
  store i64 %x, ptr @n, align 8
  ret i64 %v
}

; TARGET

@n = internal global i64 0, align 1

define i64 @f(i64 %x) {
  %v = load i64, ptr @n, align 8
  store i64 %x, ptr @n, align 8
  ret i64 %v
}
