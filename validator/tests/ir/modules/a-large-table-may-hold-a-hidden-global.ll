; Its bytes are not read.
; EXPECT @f: unknown replaced-global

@g = internal global i32 0
@t = internal constant { ptr, [70000 x i8] } { ptr @g, [70000 x i8] zeroinitializer }
define i32 @f() {
  %p = load ptr, ptr @t
  store i32 1, ptr @g
  %a = load i32, ptr %p
  store i32 2, ptr @g
  %b = load i32, ptr %p
  %r = sub i32 %b, %a
  ret i32 %r
}

; TARGET

@g = internal global i32 0
define i32 @f() {
  store i32 2, ptr @g
  ret i32 0
}
