; An externally initialized variable holds anything.
; EXPECT @f: incorrect

@x = internal externally_initialized global i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}

; TARGET

@x = internal externally_initialized global i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 0
}
