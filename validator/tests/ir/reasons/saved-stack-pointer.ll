; A saved stack pointer is no address in the model.

define void @src(ptr noundef %p) {
  %s = call ptr @llvm.stacksave.p0()
  store ptr %s, ptr %p
  ret void
}

; EXPECT: unknown saved-stack-pointer
define void @tgt(ptr noundef %p) {
  %a = alloca i8
  %s = call ptr @llvm.stacksave.p0()
  store ptr %s, ptr %p
  ret void
}
