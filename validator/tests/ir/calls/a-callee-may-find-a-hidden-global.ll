; Its two calls are not one.
; EXPECT @f: unknown replaced-global

@g = internal global i32 0
declare i32 @peek(ptr) nounwind willreturn nosync nocallback memory(read)

define i32 @f() {
entry:
  %s = alloca ptr
  store ptr @g, ptr %s
  store i32 1, ptr @g
  %x = call i32 @peek(ptr %s)
  store i32 2, ptr @g
  %y = call i32 @peek(ptr %s)
  %r = sub i32 %y, %x
  ret i32 %r
}

; TARGET

@g = internal global i32 0
declare i32 @peek(ptr) nounwind willreturn nosync nocallback memory(read)

define i32 @f() {
entry:
  store i32 1, ptr @g
  store i32 2, ptr @g
  ret i32 0
}
