; The function that is passed may call @set.
; EXPECT @set: correct
; EXPECT @f: incorrect

@n = internal global i8 0
declare void @h()

define void @set(i8 %x) {
  store i8 %x, ptr @n
  ret void
}

define i8 @f(ptr %h) {
  store i8 1, ptr @n
  call void %h()
  %v = load i8, ptr @n
  ret i8 %v
}

; TARGET

@n = internal global i8 0
declare void @h()

define void @set(i8 %x) {
  store i8 %x, ptr @n
  ret void
}

define i8 @f(ptr %h) {
  store i8 1, ptr @n
  call void %h()
  %v = load i8, ptr @n
  ret i8 1
}
