; The callee sees the first value.
; EXPECT @n: incorrect
; EXPECT @f: correct

@n = internal global i32 0
declare void @g(ptr)

define void @f() {
  call void @g(ptr @n)
  ret void
}

; TARGET

@n = internal global i32 1
declare void @g(ptr)

define void @f() {
  call void @g(ptr @n)
  ret void
}
