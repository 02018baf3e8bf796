; EXPECT @g: unknown linker-interface
@g = global i32 1, section "tab", align 4
; TARGET
@g = global { i32, [28 x i8] } { i32 1, [28 x i8] zeroinitializer }, section "tab", align 4
