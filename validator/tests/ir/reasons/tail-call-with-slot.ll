; Whether a defined callee uses the slot is not checked.

define void @ignore(ptr %p) {
  ret void
}

define void @src() {
  ret void
}

; EXPECT: unknown tail-call-with-slot
define void @tgt() {
  %a = alloca i8
  tail call void @ignore(ptr %a)
  ret void
}
