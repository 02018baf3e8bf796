; Two exports stay two objects.
; EXPECT @a: incorrect

@x = global i8 0
@a = global i8 0

; TARGET

@x = global i8 0
@a = alias i8, ptr @x
