; The struct is as large as before.
; EXPECT @s: incorrect
; EXPECT @f: correct

target datalayout = "e-i64:64"
@s = global { i8, i32, i64 } { i8 1, i32 2, i64 3 }, align 8

define void @f() {
  ret void
}

; TARGET

target datalayout = "e-i32:8-i64:64"
@s = global { i8, i32, i64 } { i8 1, i32 2, i64 3 }, align 8

define void @f() {
  ret void
}
