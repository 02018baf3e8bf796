; A declaration may not become a definition.
; EXPECT @x: incorrect
; EXPECT @f: correct

@x = external global i32

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}

; TARGET

@x = global i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}
