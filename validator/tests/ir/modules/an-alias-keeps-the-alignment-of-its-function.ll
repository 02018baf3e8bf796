; Other modules may rely on it.
; EXPECT @a: unknown

@a = alias i32 (), ptr @h
define internal i32 @h() align 64 {
  ret i32 1
}

; TARGET

define  i32 @a()  {
  ret i32 1
}
