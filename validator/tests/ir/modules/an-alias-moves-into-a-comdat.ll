; The linker may discard it.
; EXPECT @a: unknown
; EXPECT @k: correct

$k = comdat any
@a = alias i32 (), ptr @h
define internal i32 @h()  {
  ret i32 1
}

define linkonce_odr i32 @k() unnamed_addr comdat {
  ret i32 1
}

; TARGET

$k = comdat any
@a = alias i32 (), ptr @k
define linkonce_odr i32 @k() unnamed_addr comdat {
  ret i32 1
}
