; An export may not become internal.
; EXPECT @g: incorrect global

@g = global i8 0

; TARGET

@g = thread_local global i8 0
