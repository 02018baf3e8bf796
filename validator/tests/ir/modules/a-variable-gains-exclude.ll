; Its section would leave the executable.
; EXPECT @g: unknown linker-interface

@g = global i32 1, section "keep"
!0 = !{}

; TARGET

@g = global i32 1, section "keep", !exclude !0
!0 = !{}
