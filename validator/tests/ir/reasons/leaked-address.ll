; A callee that gets an address as a number may or may not use the object.

declare void @use(i64)

define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = ptrtoint ptr %a to i64
  call void @use(i64 %n)
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: unknown leaked-address
define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = ptrtoint ptr %a to i64
  call void @use(i64 %n)
  %r = load i8, ptr %a
  ret i8 0
}
