; %p may point to errno, which the callee may write, so the second load may differ from the first.

declare void @seterr() memory(errnomem: write) nounwind willreturn

define i32 @src(ptr %p) {
  store i32 0, ptr %p
  call void @seterr()
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: incorrect
define i32 @tgt(ptr %p) {
  store i32 0, ptr %p
  call void @seterr()
  %v = load i32, ptr %p
  ret i32 0
}
