; Other modules read the string through @p.
; EXPECT @s: incorrect

@s = private unnamed_addr constant [3 x i8] c"ab\00"
@p = global ptr @s

; TARGET

@s = private unnamed_addr constant [3 x i8] c"ac\00"
@p = global ptr @s
