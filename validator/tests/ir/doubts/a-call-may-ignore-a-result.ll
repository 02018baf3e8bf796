; The callee runs on any real machine.

@g = global i32 0

define i32 @set() {
  store i32 1, ptr @g
  ret i32 0
}

define void @src() {
  call void @set()
  ret void
}

; EXPECT: unknown calling-convention
define void @tgt() {
  ret void
}
