; Exported globals stay.
; EXPECT @g: incorrect global

@g = global i16 258

; TARGET

@g = constant i16 258
