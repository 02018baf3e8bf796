; Correct: what the callee writes through a dead_on_return pointer is poison afterwards, so the load gives 1 or poison.

declare void @d(ptr dead_on_return captures(none)) nounwind
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @d(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
; EXPECT: unknown dead-argument
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @d(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}
