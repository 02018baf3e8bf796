; The load is defined for null only where it was.
; EXPECT @f: unknown null-validity

define internal i32 @get(ptr %p) null_pointer_is_valid {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @f(ptr %p) {
  %v = call i32 @get(ptr %p)
  ret i32 %v
}

; TARGET

define i32 @f(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
