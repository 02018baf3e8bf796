; The bytes of an exported variable differ.
; EXPECT @<module>: unknown linker-interface

target datalayout = "e"
@g = global i32 1

; TARGET

target datalayout = "E"
@g = global i32 1
