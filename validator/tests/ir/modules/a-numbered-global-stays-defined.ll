; No other module can define it.
; EXPECT @0: unknown

@0 = private constant i32 5
@p = constant ptr @0

; TARGET

@0 = external constant i32
@p = constant ptr @0
