; Other modules know only its first four bytes.
; EXPECT @g: correct

@g = global [4 x i8] zeroinitializer, align 4

; TARGET

@g = global { [4 x i8], i32 } { [4 x i8] zeroinitializer, i32 7 }, align 4
