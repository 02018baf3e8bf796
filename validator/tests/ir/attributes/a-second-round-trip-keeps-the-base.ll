declare void @use(ptr)

define void @src(ptr readonly %p) {
  %a = ptrtoint ptr %p to i8
  %q = inttoptr i8 %a to ptr
  %b = ptrtoint ptr %q to i8
  %r = inttoptr i8 %b to ptr
  call void @use(ptr %r)
  ret void
}

; EXPECT no-undef: correct
define void @once(ptr readonly %p) {
  %a = ptrtoint ptr %p to i8
  %q = inttoptr i8 %a to ptr
  call void @use(ptr %q)
  ret void
}
