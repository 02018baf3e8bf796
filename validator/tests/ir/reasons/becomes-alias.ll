; Two variables are merged into one.
; EXPECT @g: unknown becomes-alias

@g = global i8 0

; TARGET

@all = private global [2 x i8] zeroinitializer
@g = alias i8, ptr @all
