; Exported globals stay.
; EXPECT @g: incorrect global

@g = global i16 258

; TARGET

@other = global i16 258
