; The function is not right by itself either.
; EXPECT @b: incorrect
; EXPECT @f: unknown

@b = internal constant i32 2, align 16
define i32 @f() {
%v = load i32, ptr @b, align 16
ret i32 %v
}

; TARGET

@b = internal constant i32 2, align 4
define i32 @f() {
%v = load i32, ptr @b, align 16
ret i32 %v
}
