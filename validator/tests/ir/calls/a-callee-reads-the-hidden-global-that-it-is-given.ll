; It need not call back for that.
; EXPECT @f: incorrect

@g = internal global i32 0
declare i32 @rd(ptr) memory(read) nosync nocallback nounwind willreturn
define i32 @f() {
  store i32 1, ptr @g
  %a = call i32 @rd(ptr @g)
  store i32 2, ptr @g
  %b = call i32 @rd(ptr @g)
  %r = sub i32 %b, %a
  ret i32 %r
}

; TARGET

@g = internal global i32 0
declare i32 @rd(ptr) memory(read) nosync nocallback nounwind willreturn
define i32 @f() {
  store i32 1, ptr @g
  store i32 2, ptr @g
  ret i32 0
}
