; @g gets the address of the slot and may write it through an inttoptr.

declare void @g(i64)

define i8 @src() {
  %s = alloca i8
  store i8 0, ptr %s
  %a = ptrtoint ptr %s to i64
  call void @g(i64 %a)
  %v = load i8, ptr %s
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt() {
  %s = alloca i8
  store i8 0, ptr %s
  %a = ptrtoint ptr %s to i64
  call void @g(i64 %a)
  %v = load i8, ptr %s
  ret i8 0
}
