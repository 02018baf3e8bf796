; The second call may have UB just where the first never returns.

declare void @wait(ptr) nounwind memory(argmem: read)

define void @src(ptr %p, ptr %q) {
  call void @wait(ptr %p)
  call void @wait(ptr %q)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p, ptr %q) {
  call void @wait(ptr %q)
  call void @wait(ptr %p)
  ret void
}
