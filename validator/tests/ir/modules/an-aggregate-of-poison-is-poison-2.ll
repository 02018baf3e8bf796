; An aggregate of poison is poison.
; EXPECT @g: incorrect global

@g = global { i16, i8 } { i16 poison, i8 0 }

; TARGET

@g = global { i16, i8 } poison
