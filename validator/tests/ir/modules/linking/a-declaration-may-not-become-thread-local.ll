; A declaration may not become thread local.
; EXPECT @x: incorrect
; EXPECT @f: correct

@x = external global i32

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}

; TARGET

@x = external thread_local global i32

define i32 @f() {
  %v = load i32, ptr @x
  ret i32 %v
}
