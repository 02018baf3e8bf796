; Other code may write the variable through @p.
; EXPECT @f: incorrect

@n = internal global i8 0
@p = constant ptr @n

define i8 @f() {
  %v = load i8, ptr @n
  ret i8 %v
}

; TARGET

@n = internal global i8 0
@p = constant ptr @n

define i8 @f() {
  %v = load i8, ptr @n
  ret i8 0
}
