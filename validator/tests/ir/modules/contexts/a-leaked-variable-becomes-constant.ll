; The callee may write the variable.
; EXPECT @n: incorrect
; EXPECT @f: incorrect ub

@n = internal global i32 0
declare void @g(ptr)

define void @f() {
  call void @g(ptr @n)
  ret void
}

; TARGET

@n = internal constant i32 0
declare void @g(ptr)

define void @f() {
  call void @g(ptr @n)
  ret void
}
