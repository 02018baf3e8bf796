; A pass may split a stack slot, and its volatile accesses with it.

define void @src() {
  %a = alloca i16
  store volatile i16 0, ptr %a
  ret void
}

; EXPECT: unknown volatile-stack-slot
define void @tgt() {
  %a = alloca i8
  %b = alloca i8
  store volatile i8 0, ptr %a
  store volatile i8 0, ptr %b
  ret void
}
