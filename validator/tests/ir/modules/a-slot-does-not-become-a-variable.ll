; EXPECT @f: unknown thread-ordering
define i32 @f(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
; TARGET
@a = internal global i32 0
define i32 @f(i32 %x) {
  store i32 %x, ptr @a
  %v = load i32, ptr @a
  ret i32 %v
}
