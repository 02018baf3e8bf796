; Other modules reach it from @c.
; EXPECT @a: unknown
; EXPECT @f: correct

@a = internal global i32 1
@b = internal constant ptr @a
@c = global ptr @b
define void @f() {
  ret void
}

; TARGET

@a = internal constant i32 1
@b = internal constant ptr @a
@c = global ptr @b
define void @f() {
  ret void
}
