; Other modules can compare @a with what @p holds.
; EXPECT @a: incorrect
; EXPECT @h: correct

define  i32 @a()  {
  ret i32 1
}

define internal i32 @h()  {
  ret i32 1
}

@p = constant ptr @h

; TARGET

@a = alias i32 (), ptr @h
define internal i32 @h()  {
  ret i32 1
}

@p = constant ptr @h
