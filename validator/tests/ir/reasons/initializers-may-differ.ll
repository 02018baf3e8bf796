; The variable points to a constant that was merged with one that differs.
; EXPECT @g: unknown initializers-may-differ

@a = private unnamed_addr constant i8 1
@b = private unnamed_addr constant i8 2
@g = global ptr @b

; TARGET

@a = private unnamed_addr constant i8 1
@g = global ptr @a
