; An aggregate of poison is poison.
; EXPECT @g: correct

@g = global { i16, i8 } { i16 poison, i8 poison }

; TARGET

@g = global { i16, i8 } poison
