; A tail call may get a slot that it does not use.

define void @ignore(ptr %p) {
  ret void
}

define void @src() {
  ret void
}

; EXPECT: correct
define void @tgt() {
  %a = alloca i8
  tail call void @ignore(ptr %a)
  ret void
}
