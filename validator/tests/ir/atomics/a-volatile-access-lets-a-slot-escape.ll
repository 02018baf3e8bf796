; Incorrect: Pointer Capture 4: "The pointer is used as the pointer operand of a volatile access" captures address and provenance, so @ext may write the slot.

declare void @ext()
define i32 @src() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  call void @ext()
  %v = load i32, ptr %a
  ret i32 %v
}
; EXPECT: unknown volatile-stack-slot
define i32 @tgt() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  call void @ext()
  %v = load i32, ptr %a
  ret i32 1
}
