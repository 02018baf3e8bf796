; Exported globals stay.
; EXPECT @g: correct

@g = global i16 258

; TARGET

@g = global [2 x i8] [i8 2, i8 1], align 2
