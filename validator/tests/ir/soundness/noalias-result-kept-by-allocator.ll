; @g gets the new object and may write it, so the load need not give 1.

declare noalias ptr @xalloc()
declare void @g(ptr)

define i8 @src() {
  %a = call ptr @xalloc()
  store i8 1, ptr %a
  call void @g(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt() {
  %a = call ptr @xalloc()
  store i8 1, ptr %a
  call void @g(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}
