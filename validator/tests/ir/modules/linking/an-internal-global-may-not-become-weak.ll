; An internal global may not become weak.
; EXPECT @x: incorrect
; EXPECT @f: incorrect

@x = internal constant i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}

; TARGET

@x = weak constant i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}
