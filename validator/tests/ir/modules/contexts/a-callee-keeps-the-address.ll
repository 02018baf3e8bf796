; @h may write through the pointer that @g was given earlier.
; EXPECT @give: correct
; EXPECT @f: incorrect

@n = internal global i8 0
declare void @g(ptr)
declare void @h()

define void @give() {
  call void @g(ptr @n)
  ret void
}

define i8 @f() {
  store i8 1, ptr @n
  call void @h()
  %v = load i8, ptr @n
  ret i8 %v
}

; TARGET

@n = internal global i8 0
declare void @g(ptr)
declare void @h()

define void @give() {
  call void @g(ptr @n)
  ret void
}

define i8 @f() {
  store i8 1, ptr @n
  call void @h()
  %v = load i8, ptr @n
  ret i8 1
}
