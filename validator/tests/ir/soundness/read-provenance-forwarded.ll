; @keep gets only read provenance, so no later callee can write the slot, and it still holds 1.

declare void @keep(ptr readonly captures(address, read_provenance))
declare void @h()

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @keep(ptr %a)
  call void @h()
  %v = load i32, ptr %a
  ret i32 %v
}

; EXPECT: correct
define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @keep(ptr %a)
  call void @h()
  %v = load i32, ptr %a
  ret i32 1
}
