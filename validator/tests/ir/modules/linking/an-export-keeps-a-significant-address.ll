; An export keeps a significant address.
; EXPECT @x: incorrect

@x = constant i32 0

; TARGET

@x = unnamed_addr constant i32 0
