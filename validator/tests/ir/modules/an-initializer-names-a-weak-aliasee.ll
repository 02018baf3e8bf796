; The linker may replace @w, and the alias stays.
; EXPECT @p: unknown

@w = weak global i32 1
@al = alias i32, ptr @w
@p = global ptr @al

; TARGET

@w = weak global i32 1
@al = alias i32, ptr @w
@p = global ptr @w
