; Incorrect: each execution of freeze may give another value, so two calls need not agree.
; EXPECT @f: incorrect

define internal i32 @pick() memory(none) nounwind willreturn {
  %f = freeze i32 poison
  ret i32 %f
}
define i32 @f() {
  %a = call i32 @pick()
  %r = sub i32 %a, %a
  ret i32 %r
}

; TARGET

define internal i32 @pick() memory(none) nounwind willreturn {
  %f = freeze i32 poison
  ret i32 %f
}
define i32 @f() {
  %a = call i32 @pick()
  %b = call i32 @pick()
  %r = sub i32 %a, %b
  ret i32 %r
}
