; Other modules reach it from @c.
; EXPECT @0: unknown
; EXPECT @f: correct

@0 = private global i32 1
@c = global ptr @0
define void @f() {
  ret void
}

; TARGET

@0 = private constant i32 1
@c = global ptr @0
define void @f() {
  ret void
}
