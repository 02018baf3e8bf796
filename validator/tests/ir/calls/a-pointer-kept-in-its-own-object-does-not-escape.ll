; @fill can leave its argument nowhere but in the slot itself.

declare void @fill(ptr) nounwind willreturn memory(argmem: readwrite)
declare void @other()

define void @src() {
  %slot = alloca ptr
  call void @fill(ptr %slot)
  call void @other()
  ret void
}

; EXPECT: correct
define void @tgt() {
  call void @other()
  ret void
}
