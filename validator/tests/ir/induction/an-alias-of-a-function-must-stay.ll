; The same instruction calls another function.
; EXPECT @x: correct
; EXPECT @y: correct
; EXPECT @f: incorrect | unknown | bounded

declare void @a()
declare void @b()
define void @x() {
  call void @a()
  ret void
}
define void @y() {
  call void @b()
  ret void
}
@c = internal alias void (), ptr @x
define void @f() {
  call void @c()
  ret void
}

; TARGET

declare void @a()
declare void @b()
define void @x() {
  call void @a()
  ret void
}
define void @y() {
  call void @b()
  ret void
}
@c = internal alias void (), ptr @y
define void @f() {
  call void @c()
  ret void
}
