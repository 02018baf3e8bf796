; Nothing stores to @g, and yet it may change.
; EXPECT @f: unknown

@g = internal global i32 0

define i32 @f() {
  %a = load volatile i32, ptr @g, align 4
  %b = load i32, ptr @g, align 4
  ret i32 %b
}

; TARGET

@g = internal global i32 0

define i32 @f() {
  %a = load volatile i32, ptr @g, align 4
  ret i32 0
}
