; Other modules pass one i32.
; EXPECT @f: incorrect

define void @f(i32 %x) {
  ret void
}

; TARGET

define void @f(i64 %x) {
  ret void
}
