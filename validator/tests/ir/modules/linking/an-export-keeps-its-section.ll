; An export keeps its section.
; EXPECT @x: incorrect

@x = global i32 0, section "a"

; TARGET

@x = global i32 0
