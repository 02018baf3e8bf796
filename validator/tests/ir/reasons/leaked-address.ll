; A callee that gets a number made of an address may or may not use the object.

declare void @use(i64)

define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = ptrtoint ptr %a to i64
  %m = xor i64 %n, 1
  call void @use(i64 %m)
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: unknown leaked-address
define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = ptrtoint ptr %a to i64
  %m = xor i64 %n, 1
  call void @use(i64 %m)
  %r = load i8, ptr %a
  ret i8 0
}
