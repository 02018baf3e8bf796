; LLVM may drop a call without side effects, though it may unwind.

declare void @f() memory(none) willreturn

define void @src() {
  call void @f()
  ret void
}

; EXPECT: unknown pure-unwinding
define void @tgt() {
  ret void
}
