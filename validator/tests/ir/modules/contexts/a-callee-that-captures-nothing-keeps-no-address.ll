; @g may not keep the pointer, so @h cannot write the variable.
; EXPECT @f: unknown leaked-state

@n = internal global i8 0
declare void @g(ptr captures(none))
declare void @h()

define i8 @f() {
  call void @g(ptr @n)
  store i8 1, ptr @n
  call void @h()
  %v = load i8, ptr @n
  ret i8 %v
}

; TARGET

@n = internal global i8 0
declare void @g(ptr captures(none))
declare void @h()

define i8 @f() {
  call void @g(ptr @n)
  store i8 1, ptr @n
  call void @h()
  %v = load i8, ptr @n
  ret i8 1
}
