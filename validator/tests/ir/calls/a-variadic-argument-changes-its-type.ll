; A struct and a vector are passed in other registers.
; EXPECT @f: unknown calling-convention

declare void @v(i32, ...)
define void @f() {
  call void (i32, ...) @v(i32 0, {i32, i32} {i32 1, i32 2})
  ret void
}

; TARGET

declare void @v(i32, ...)
define void @f() {
  call void (i32, ...) @v(i32 0, <2 x i32> <i32 1, i32 2>)
  ret void
}
