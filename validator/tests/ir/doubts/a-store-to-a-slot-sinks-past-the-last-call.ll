declare void @use(ptr readnone)

define void @src() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @use(ptr %a)
  ret void
}

; EXPECT: unknown thread-ordering
define void @sunk() {
  %a = alloca i8
  call void @use(ptr %a)
  store i8 0, ptr %a
  ret void
}
