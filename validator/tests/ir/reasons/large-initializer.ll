; A large initializer is only compared as it is spelled.
; EXPECT @g: unknown large-initializer

@g = global { i8, [70000 x i8] } { i8 1, [70000 x i8] zeroinitializer }

; TARGET

@g = global { i8, [70000 x i8] } { i8 2, [70000 x i8] zeroinitializer }
