; @h never calls back.
; EXPECT @set: bounded
; EXPECT @f: bounded

@n = internal global i8 0
declare void @h() nocallback

define void @set(i8 %x) {
  store i8 %x, ptr @n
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
declare void @h() nocallback

define void @set(i8 %x) {
  store i8 %x, ptr @n
  ret void
}

define i8 @f() {
  store i8 1, ptr @n
  call void @h()
  %v = load i8, ptr @n
  ret i8 1
}
