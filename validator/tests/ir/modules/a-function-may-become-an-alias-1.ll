; A function may become an alias.
; EXPECT @a: correct
; EXPECT @b: correct

define i8 @a() unnamed_addr {
  ret i8 1
}

define i8 @b() unnamed_addr {
  ret i8 1
}

; TARGET

define i8 @a() unnamed_addr {
  ret i8 1
}

@b = unnamed_addr alias i8 (), ptr @a
