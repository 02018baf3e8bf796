; Only the functions that read an internal constant can show whether its value matters.
; EXPECT @c: unknown internal-initializer

@c = internal constant i8 1

; TARGET

@c = internal constant i8 2
