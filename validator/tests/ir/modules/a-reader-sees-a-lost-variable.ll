; Its two calls are not one.
; EXPECT @f: incorrect

@g = internal global i32 0
define internal i32 @h() memory(read) nounwind willreturn {
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @f() {
  store i32 1, ptr @g
  %a = call i32 @h()
  store i32 2, ptr @g
  %b = call i32 @h()
  %r = sub i32 %b, %a
  ret i32 %r
}

; TARGET

define i32 @f() {
  ret i32 0
}
