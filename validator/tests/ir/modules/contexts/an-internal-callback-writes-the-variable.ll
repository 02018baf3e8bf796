; @g may call the function that it is given.
; EXPECT @set: correct
; EXPECT @f: incorrect

@n = internal global i8 0
declare void @g(ptr)

define internal void @set() {
  store i8 2, ptr @n
  ret void
}

define i8 @f() {
  store i8 1, ptr @n
  call void @g(ptr @set)
  %v = load i8, ptr @n
  ret i8 %v
}

; TARGET

@n = internal global i8 0
declare void @g(ptr)

define internal void @set() {
  store i8 2, ptr @n
  ret void
}

define i8 @f() {
  store i8 1, ptr @n
  call void @g(ptr @set)
  %v = load i8, ptr @n
  ret i8 1
}
