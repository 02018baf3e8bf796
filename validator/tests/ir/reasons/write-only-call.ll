; LLVM merges two calls that only write.

declare void @f() memory(write) nounwind willreturn

define void @src() {
  call void @f()
  call void @f()
  ret void
}

; EXPECT: unknown write-only-call
define void @tgt() {
  call void @f()
  ret void
}
