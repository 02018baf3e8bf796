; A merged variable may not become internal.
; EXPECT @x: incorrect
; EXPECT @f: incorrect

@x = linkonce_odr global i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}

; TARGET

@x = internal global i32 0

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}
