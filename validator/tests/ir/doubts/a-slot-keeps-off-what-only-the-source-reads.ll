declare void @use(ptr) nounwind willreturn

define void @src() {
  %a = alloca ptr
  call void @use(ptr %a)
  %p = load ptr, ptr %a
  %v = load i8, ptr %p
  ret void
}

; EXPECT: correct
define void @unread() {
  %a = alloca ptr
  call void @use(ptr nonnull %a)
  ret void
}
