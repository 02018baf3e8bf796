; instcombine merges them.

declare void @use(ptr)

define void @src() {
  %a = alloca i8, i32 0
  %b = alloca i16, i32 0
  call void @use(ptr %a)
  call void @use(ptr %b)
  ret void
}

; EXPECT: unknown replaceable-slot
define void @tgt() {
  %a = alloca [0 x i8], align 2
  call void @use(ptr %a)
  call void @use(ptr %a)
  ret void
}
