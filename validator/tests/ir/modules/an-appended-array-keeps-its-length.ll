; Incorrect: appending arrays "are appended together", so an extra element shifts those of other modules.
; EXPECT @tab: unknown linker-interface

@tab = appending global [1 x i32] [i32 1]

; TARGET

@tab = appending global [2 x i32] [i32 1, i32 0]
