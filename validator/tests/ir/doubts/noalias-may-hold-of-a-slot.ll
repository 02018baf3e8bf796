; noalias: the callee has no other way to the unescaped slot.

declare void @use(ptr)
define void @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}
; EXPECT: unknown slot-attributes
define void @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr noalias %a)
  ret void
}
